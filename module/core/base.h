/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the core asks of its surroundings: integers, atomics, memory and
 * loss counters. It takes times as arguments and calls nothing else, so the
 * same files build in user space for the unit tests.
 */
#ifndef KSTALL_CORE_BASE_H
#define KSTALL_CORE_BASE_H

#ifdef __KERNEL__
#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/cache.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/limits.h>
#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/percpu.h>
#include <linux/sched.h>
#include <linux/sort.h>
#include <linux/string.h>
#include <linux/types.h>
#else
#include "userspace.h"
#endif

#include <kstall/causes.h>
#include <kstall/counts.h>
#include <kstall/samples.h>
#include <kstall/user.h>

#define KST_COUNT_ID(id, ...) id,

enum kst_count {
	KST_COUNTS(KST_COUNT_ID) KST_NR_COUNTS,
};

/* Any context. */
#ifdef __KERNEL__
DECLARE_PER_CPU(u64, kst_counts[KST_NR_COUNTS]);

static inline void kst_count(enum kst_count which)
{
	this_cpu_inc(kst_counts[which]);
}
#else
void kst_count(enum kst_count which);
#endif

/* Zeroed and cache-line aligned. Process context. */
void *kst_alloc(size_t count, size_t size);
void kst_free(void *memory);

/* For step @i of a long pass over a table, in process context. */
static inline void kst_relax(u32 i)
{
	if (i % 1024 == 0)
		cond_resched();
}

#define KST_GOLDEN 0x9e3779b97f4a7c15ull

static inline u64 kst_hash_add(u64 hash, u64 word)
{
	return (hash ^ (hash >> 29) ^ word) * KST_GOLDEN;
}

/* A hash's upper half is the well-mixed one. */
static inline u32 kst_hash_slot(u64 hash, u32 mask)
{
	return (hash >> 32) & mask;
}

#endif
