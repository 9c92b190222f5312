// SPDX-License-Identifier: GPL-2.0
/* The counts in the status table. Each CPU has its own, which readers add up. */
#include <linux/percpu.h>

#include "counts.h"

DEFINE_PER_CPU(u64, kst_counts[KST_NR_COUNTS]);
static u64 at_reset[KST_NR_COUNTS];

void kst_count_many(enum kst_count which, u64 count)
{
	this_cpu_add(kst_counts[which], count);
}

u64 kst_count_read(enum kst_count which)
{
	u64 sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu(kst_counts[which], cpu));
	return sum - at_reset[which];
}

void kst_counts_reset(void)
{
	for (int i = 0; i < KST_NR_COUNTS; i++)
		at_reset[i] += kst_count_read(i);
}
