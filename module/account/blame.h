/* SPDX-License-Identifier: GPL-2.0 */
/* Books who is behind a wait. */
#ifndef KSTALL_ACCOUNT_BLAME_H
#define KSTALL_ACCOUNT_BLAME_H

#include "core/ledger.h"
#include "preemptors.h"

void kst_blame_wait(struct kst_ledger *ledger, struct kst_thread *thread, struct task_struct *task,
		    enum kst_bucket reason, u32 why, u64 length, u64 now, bool unfinished);
void kst_blame_add_wake(struct kst_ledger *ledger, const struct kst_thread *thread, u64 place,
			u64 ns);

static __always_inline struct kst_wake_entry kst_wake_of(const struct kst_thread *thread, u64 place,
							 u64 ns)
{
	return (struct kst_wake_entry){
		.place = place,
		.detail = kst_detail(kst_thread_name(thread), 0),
		.waker = kst_party(&thread->waker),
		.waker_place = kst_place(KST_NO_ROW, KST_CPU, thread->waker_stack) |
			       kst_with_user(thread->waker_user),
		.ns = ns,
		.count = 1,
	};
}

/* For a wait that has been ended. */
static __always_inline void kst_blame_waker(struct kst_ledger *ledger,
					    const struct kst_thread *thread, u64 place, u64 ns)
{
	struct kst_wake_entry entry = kst_wake_of(thread, place, ns), *found;

	if (!ledger->tallies[KST_WAKES].entries || READ_ONCE(thread->stack) == KST_STACK_NEW)
		return;
	found = kst_tally_at_home(&ledger->tallies[KST_WAKES], KST_WAKE_SHAPE,
				  (u64[]){ place, entry.detail, entry.waker.pid,
					   entry.waker.comm.words[0], entry.waker.comm.words[1],
					   entry.waker_place });
	if (unlikely(!found)) {
		kst_blame_add_wake(ledger, thread, place, ns);
		return;
	}
	atomic64_add(ns, (atomic64_t *)&found->ns);
	atomic64_inc((atomic64_t *)&found->count);
}

/*
 * For a @wait that its owner has just ended; with @runs, at a switch to @thread, which has ended the
 * @last run if that is known. Nearly every one lies inside the window, and is too short for any table
 * of long waits. Only a caller that names @causes is worth the code for those.
 */
static __always_inline void kst_blame_ended(struct kst_ledger *ledger, struct kst_thread *thread,
					    struct task_struct *task, struct kst_interval wait,
					    bool runs, const struct kst_run *last, bool causes)
{
	bool ranks = wait.ns > READ_ONCE(ledger->worst_floor) &&
		     kst_is_stall(wait.bucket, wait.why);
	u64 now = thread->since;

	if (likely(!ranks) && !(ledger->blames & BIT(wait.bucket)))
		return;
	if (!causes || unlikely(ranks) || unlikely(!wait.place) ||
	    unlikely(wait.ns >= KST_OUTLIER_MIN_NS) ||
	    unlikely(runs ? !kst_is_queued(wait.bucket) : wait.bucket == KST_FUTEX)) {
		if (kst_mark_time(wait.mark) < READ_ONCE(ledger->end) &&
		    kst_is_waiting(wait.bucket))
			kst_blame_wait(ledger, thread, task, wait.bucket, wait.why, wait.ns, now,
				       false);
		return;
	}
	if (!runs || wait.bucket == KST_RUNQ)
		kst_blame_waker(ledger, thread, wait.place, wait.ns);
	if (runs && ledger->tallies[KST_PREEMPTORS].entries &&
	    unlikely(!kst_preemptors_book_last(ledger, thread, task, last,
					       kst_place_row(wait.place), now - wait.ns, wait.ns)))
		kst_preemptors_book(ledger, thread, task, now - wait.ns, now, true);
}

#endif
