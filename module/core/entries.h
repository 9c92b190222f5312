/* SPDX-License-Identifier: GPL-2.0 */
/* What each of a window's tallies holds. */
#ifndef KSTALL_CORE_ENTRIES_H
#define KSTALL_CORE_ENTRIES_H

#include "name.h"
#include "tally.h"

enum kst_tally_id {
	KST_WAITS,
	KST_NR_TALLIES,
};

/*
 * Every key starts with a place: a row, a bucket and a stack in one word.
 * Folding exited threads relies on that to move their entries.
 */
#define KST_ID_BITS 20
#define KST_ID_MASK (BIT(KST_ID_BITS) - 1)
#define KST_MAX_IDS 1000000

static inline u64 kst_place(u32 row, enum kst_bucket bucket, u32 stack)
{
	return row | (u64)stack << KST_ID_BITS | (u64)bucket << 60;
}

static inline u32 kst_place_row(u64 place)
{
	return place & KST_ID_MASK;
}

static inline u32 kst_place_stack(u64 place)
{
	return place >> KST_ID_BITS & KST_ID_MASK;
}

static inline enum kst_bucket kst_place_bucket(u64 place)
{
	return place >> 60;
}

static inline u64 kst_place_move(u64 place, u32 row)
{
	return (place & ~KST_ID_MASK) | row;
}

/* Off-CPU time by thread, reason and stack. */
struct kst_wait_entry {
	u64 place;
	u64 ns;
	u64 count;
};

#define KST_WAIT_SHAPE ((struct kst_shape){ .keys = 1, .sums = 2 })

#endif
