/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The waits that are far longer than is usual for their thread at their place. What is usual comes
 * from the tally of waits, so it covers the whole window, whatever the timeline still holds.
 */
#ifndef KSTALL_CORE_OUTLIERS_H
#define KSTALL_CORE_OUTLIERS_H

#include "worst.h"

#define KST_OUTLIER_MIN_NS 1000000

enum kst_pool_id {
	KST_SURE,
	KST_EARLY, /* too few came before it to tell: a reader judges these */
	KST_NR_POOLS,
};

struct kst_outliers {
	struct kst_worst pools[KST_NR_POOLS];
	u64 floors[KST_NR_POOLS];
};

/* These take the sums of all waits at a place, among which is the one that lasted @ns. */
bool kst_is_outlier(u64 ns, u64 all_ns, u64 count);
bool kst_outliers_want(const struct kst_outliers *outliers, u64 ns, u64 all_ns, u64 count);
void kst_outliers_add(struct kst_outliers *outliers, struct kst_stall *stall, u64 all_ns,
		      u64 count);

#endif
