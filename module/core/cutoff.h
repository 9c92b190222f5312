/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Picks a number of items of the lowest ranks without sorting them: count every item, set the
 * limit, and then ask for each item whether it is taken.
 */
#ifndef KSTALL_CORE_CUTOFF_H
#define KSTALL_CORE_CUTOFF_H

#include "base.h"

#define KST_NR_RANKS 129

struct kst_cutoff {
	u32 left[KST_NR_RANKS];
	u32 count;
};

/* Each doubling of @weight is a rank, and what is @live ranks above all that is not. */
static inline unsigned int kst_rank(u64 weight, bool live)
{
	return weight ? fls64(weight) + 64 * live : 0;
}

static inline void kst_cutoff_count(struct kst_cutoff *cutoff, unsigned int rank)
{
	cutoff->left[rank]++;
	cutoff->count++;
}

static inline void kst_cutoff_limit(struct kst_cutoff *cutoff, u32 limit)
{
	for (int rank = 0; rank < KST_NR_RANKS; rank++) {
		cutoff->left[rank] = min(cutoff->left[rank], limit);
		limit -= cutoff->left[rank];
	}
}

static inline bool kst_cutoff_take(struct kst_cutoff *cutoff, unsigned int rank)
{
	return cutoff->left[rank] && cutoff->left[rank]--;
}

#endif
