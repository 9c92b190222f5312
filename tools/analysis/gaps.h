/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording lacks: data that was lost, the kernel's blind spots, and names. */
#ifndef KSTALL_ANALYSIS_GAPS_H
#define KSTALL_ANALYSIS_GAPS_H

#include "recording/recording.h"

/* gaps.c. The loss that @entry of @status counts, with its fix, or NULL if it counts none. */
const char *describe_loss(const struct status *entry, const struct status *status);

/* Tells the user of each loss on stderr. */
void note_losses(const struct status *status);

/* The name of what the kernel can't show, if @entry is about such a thing; else NULL. */
const char *blind_spot_name(const struct status *entry);

/* "5.01 s on 4 CPUs, Linux 6.12.9 x86_64", as far as @status says. */
const char *describe_window(const struct status *status);

/* unnamed.c. A file, and how much has a stack with a frame in it that has no name. */
struct unnamed {
	const char *key;
	u64 ns;
	u64 cpu_ns; /* the part of that which is estimated from the first event's samples */
	const struct user_file *file;
	const void *counted; /* the last row that it was counted for */
};

/* A list of them, the most time first. */
GPtrArray *find_unnamed(const struct recording *recording);
bool user_stacks_are_estimated(const struct recording *recording);

/* Sentences that say the above, for the files that matter. The second prints them to stderr. */
GPtrArray *user_stack_caveats(const struct recording *recording);
void note_user_stack_caveats(const struct recording *recording);

#endif
