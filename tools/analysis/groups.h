/* SPDX-License-Identifier: GPL-2.0 */
/* Sums by key. An entry is a structure that starts with its time, a u64. */
#ifndef KSTALL_ANALYSIS_GROUPS_H
#define KSTALL_ANALYSIS_GROUPS_H

#include "util/base.h"

struct groups {
	GHashTable *by_key;
	GPtrArray *entries;
	size_t entry_size;
};

struct groups groups_new(size_t entry_size);

/* Adds @ns to the entry whose key is the formatted text, and returns it. A new one is zeroed. */
void *groups_add(struct groups *groups, u64 ns, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Ends @groups, and returns its entries, the largest first. The array owns them. */
GPtrArray *groups_rank(struct groups *groups);

/* Points @entry at each element of a GPtrArray. */
#define for_each_entry(entry, array) \
	for (guint entry##_nr = 0;   \
	     entry##_nr < (array)->len && ((entry) = (array)->pdata[entry##_nr]); entry##_nr++)

#endif
