/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording lacks, according to its status: data that was lost, and the kernel's blind spots. */
#ifndef KSTALL_ANALYSIS_GAPS_H
#define KSTALL_ANALYSIS_GAPS_H

#include "format/status.h"

struct loss {
	const char *key;
	u64 count;
	const char *meaning; /* reads on from the count */
	const char *setting; /* the one to raise, or NULL */
};

/* An array of struct loss, without those that count 0. It points into @status. */
GArray *find_losses(const struct status *status);

/* The loss and its fix as a phrase, to be freed. */
char *loss_describe(const struct loss *loss, const struct status *status);

/* Tells the user of each loss on stderr. */
void note_losses(const struct status *status);

/* Says so if the recording was made in a pid namespace, whose numbers it does not use. */
void note_pid_numbers(const struct status *status);

/* The name of what the kernel can't show, if @entry is about such a thing; else NULL. */
const char *blind_spot_name(const struct status_entry *entry);

#endif
