/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread's running totals, in or out of any window. Two readings tell what a
 * lock's holder did in between. Only differences mean anything, so a history
 * needs no reset when it starts or passes to another thread.
 */
#ifndef KSTALL_CORE_HISTORY_H
#define KSTALL_CORE_HISTORY_H

#include "base.h"

#define KST_FIRST_BLOCKED KST_LOCK

/* Written by the thread's owner. Others read it, and give up rather than wait. */
struct kst_history {
	u32 sequence; /* odd during a move */
	u32 last_stack[KST_NR_BUCKETS - KST_FIRST_BLOCKED];
	union {
		/* Unknown time is added to @time, just before that is set. This spares a test. */
		u64 sums[KST_UNKNOWN + 1];
		struct {
			u64 ns[KST_NR_BUCKETS];
			u64 time;
		};
	};
};

static inline void kst_history_begin(struct kst_history *history)
{
	/* The cmpxchg on the thread's mark, which comes next, orders this. */
	WRITE_ONCE(history->sequence, history->sequence + 1);
}

static inline void kst_history_cancel(struct kst_history *history)
{
	WRITE_ONCE(history->sequence, history->sequence + 1);
}

static inline void kst_history_end(struct kst_history *history, u64 now, enum kst_bucket ended,
				   const u32 *stack)
{
	WRITE_ONCE(history->sums[ended], history->sums[ended] + now - history->time);
	WRITE_ONCE(history->time, now);
	if (ended >= KST_FIRST_BLOCKED && ended < KST_NR_BUCKETS)
		WRITE_ONCE(history->last_stack[ended - KST_FIRST_BLOCKED], READ_ONCE(*stack));
	/* A reader that sees the even number sees the totals. */
	smp_store_release(&history->sequence, history->sequence + 1);
}

#endif
