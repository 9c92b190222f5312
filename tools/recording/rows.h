/* SPDX-License-Identifier: GPL-2.0 */
/* What the readers of a recording's sections share. */
#ifndef KSTALL_RECORDING_ROWS_H
#define KSTALL_RECORDING_ROWS_H

#include "recording/recording.h"

#define DAMAGED "; the file is damaged, so copy or record it again"

/* Like snapshot_read(), with a column for each bucket as well, which go to an array at @offset. */
bool read_with_buckets(struct snapshot *snapshot, const char *section, const struct column *columns,
		       size_t offset, GArray *rows, GError **error);

bool add_time(u64 *sum, u64 value, GError **error);

/* For rows that start with their key. It fails if two have the same. */
bool sort_by_key(GArray *rows, const char *key_name, GError **error);

/* In rows that have been sorted so; NULL if none has the key. */
void *find_by_key(GArray *rows, u64 key);

/* These follow a reference in @what, such as "a wait", and fail if it leads nowhere. */
struct thread *link_thread(const struct recording *recording, u64 row, const char *what,
			   GError **error);
const struct stack *link_stack(const struct recording *recording, u64 id, const char *what,
			       GError **error);

/* Fills in a wait's thread, stacks and reason. */
bool link_wait(const struct recording *recording, struct wait *wait, GError **error);

#endif
