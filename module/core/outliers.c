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

static enum kst_pool_id pool_for(u64 count)
{
	return count > MIN_OTHERS ? KST_SURE : KST_EARLY;
}

bool kst_outliers_want(const struct kst_outliers *outliers, u64 ns, u64 all_ns, u64 count)
{
	return ns > READ_ONCE(outliers->floors[pool_for(count)]) &&
	       (pool_for(count) == KST_EARLY || kst_is_outlier(ns, all_ns, count));
}

void kst_outliers_add(struct kst_outliers *outliers, struct kst_stall *stall, u64 all_ns, u64 count)
{
	enum kst_pool_id pool = pool_for(count);

	if (pool == KST_SURE)
		stall->usual_ns = mean_of_others(stall->ns, all_ns, count) ?: 1;
	WRITE_ONCE(outliers->floors[pool], kst_worst_add(&outliers->pools[pool], stall));
}
