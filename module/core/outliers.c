// SPDX-License-Identifier: GPL-2.0
/* Any context. */
#include "outliers.h"

#define MIN_OTHERS 8
#define FACTOR 10

static u64 mean_of_others(u64 ns, u64 all_ns, u64 count)
{
	return (all_ns - min(ns, all_ns)) / (count - 1);
}

bool kst_is_outlier(u64 ns, u64 all_ns, u64 count)
{
	return count > MIN_OTHERS && ns / FACTOR > mean_of_others(ns, all_ns, count);
}

/* Returns whether it was kept. */
bool kst_outliers_offer(struct kst_outliers *outliers, struct kst_stall *stall, u64 all_ns,
			u64 count)
{
	enum kst_pool_id pool = count > MIN_OTHERS ? KST_SURE : KST_EARLY;

	if (stall->ns <= READ_ONCE(outliers->floors[pool]) ||
	    (pool == KST_SURE && !kst_is_outlier(stall->ns, all_ns, count)))
		return false;
	if (pool == KST_SURE)
		stall->usual_ns = mean_of_others(stall->ns, all_ns, count) ?: 1;
	WRITE_ONCE(outliers->floors[pool], kst_worst_add(&outliers->pools[pool], stall));
	return true;
}
