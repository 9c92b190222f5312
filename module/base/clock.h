/* SPDX-License-Identifier: GPL-2.0 */
/* The clock, and its units. Any context. */
#ifndef KSTALL_BASE_CLOCK_H
#define KSTALL_BASE_CLOCK_H

#include <linux/ktime.h>
#include <linux/minmax.h>

static inline u64 kst_now(void)
{
	return ktime_get_mono_fast_ns();
}

/* To the nearest, so that a sum of many short times is not too low. */
static inline u64 kst_to_us(u64 ns)
{
	return DIV_ROUND_CLOSEST(ns, NSEC_PER_USEC);
}

/* The clock can step back between CPUs by a few nanoseconds. */
static inline u64 kst_since(u64 start)
{
	return max_t(s64, kst_now() - start, 0);
}

#endif
