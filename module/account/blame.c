// SPDX-License-Identifier: GPL-2.0
/* Books who is behind a wait, once it ends or the window does. Its owner, or the walker. */
#include "base/active.h"
#include "blame.h"
#include "causes/clues.h"
#include "contention.h"
#include "core/queue.h"
#include "preemptors.h"
#include "threads/syscall.h"
#include "timeline.h"

static __always_inline struct kst_wake_entry wake_of(const struct kst_thread *thread, u64 place,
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

static noinline void add_wake(struct kst_ledger *ledger, const struct kst_thread *thread, u64 place,
			      u64 ns)
{
	struct kst_wake_entry entry = wake_of(thread, place, ns);

	kst_ledger_add(ledger, KST_WAKES, KST_WAKE_SHAPE, &entry);
}

/* For a wait that has been ended. */
static __always_inline void book_waker(struct kst_ledger *ledger, const struct kst_thread *thread,
				       u64 place, u64 ns)
{
	struct kst_wake_entry entry = wake_of(thread, place, ns);
	atomic64_t *sums;

	if (!ledger->tallies[KST_WAKES].entries || READ_ONCE(thread->stack) == KST_STACK_NEW ||
	    kst_name_equal(&entry.waker.comm, &KST_NOBODY.comm))
		return;
	sums = kst_tally_at_home(&ledger->tallies[KST_WAKES], KST_WAKE_SHAPE,
				 (u64[]){ place, entry.detail, entry.waker.pid,
					  entry.waker.comm.words[0], entry.waker.comm.words[1],
					  entry.waker_place });
	if (unlikely(!sums)) {
		add_wake(ledger, thread, place, ns);
		return;
	}
	atomic64_add(ns, &sums[0]);
	atomic64_inc(&sums[1]);
}

static noinline void book_futex(struct kst_ledger *ledger, struct task_struct *task, u32 row,
				const struct kst_who *waker, u64 ns)
{
	struct kst_futex_entry entry = {
		.place = kst_place(row, KST_FUTEX, 0),
		.addr = kst_futex_address(task),
		.waker = kst_party(waker),
		.ns = ns,
		.count = 1,
		.max_ns = ns,
	};

	kst_ledger_add(ledger, KST_FUTEXES, KST_FUTEX_SHAPE, &entry);
}

static struct kst_stall stall_of(const struct kst_ledger *ledger, const struct kst_thread *thread,
				 u64 place, u32 why, const struct kst_who *waker, u64 from, u64 now,
				 bool unfinished)
{
	return (struct kst_stall){
		.ns = kst_ledger_clip(ledger, from, now),
		.start = from - min(from, ledger->start),
		.who = thread->who,
		.waker = *waker,
		.holder = KST_NO_HOLDING.holder,
		.what = kst_what(why, thread->futex),
		.tgid = thread->tgid,
		.stack = kst_place_stack(place),
		.reason = kst_place_bucket(place),
		.holder_state = KST_UNKNOWN,
		.unfinished = unfinished,
		.key = { place, kst_detail(kst_thread_name(thread), why) },
	};
}

static void tell_keeper(const struct kst_ledger *ledger)
{
	if (ledger->outliers && !READ_ONCE(ledger->timeline->has_news))
		WRITE_ONCE(ledger->timeline->has_news, true);
}

/* An idle wait is never one, and a wait of the class "waiting" is idle unless a thread ends it. */
static bool may_be_outlier(const struct kst_thread *thread, enum kst_bucket reason, u32 why,
			   bool over)
{
	if (kst_is_stall(reason, why))
		return true;
	return over && thread->by_thread && kst_class_of(kst_why_cause(why), reason) == KST_WAITING;
}

static noinline void book_outlier(struct kst_ledger *ledger, struct kst_stall stall)
{
	const u64 *sums = kst_tally_peek(&ledger->tallies[KST_WAITS], stall.key);

	if (sums &&
	    kst_outliers_offer(ledger->outliers, &stall, READ_ONCE(sums[0]), READ_ONCE(sums[1])))
		tell_keeper(ledger);
}

static noinline void book_worst(struct kst_ledger *ledger, struct kst_thread *thread,
				struct kst_stall stall, u64 now)
{
	if (stall.reason == KST_LOCK && kst_active(KST_LOCKS))
		kst_contention_explain(thread, now, &stall);
	if (kst_cause_has_owner(kst_why_cause(stall.what)) && kst_active(KST_OWNERSHIP) &&
	    READ_ONCE(kst_clues_of(thread)->seen))
		stall.holder = kst_clues_of(thread)->owner;
	WRITE_ONCE(ledger->worst_floor, kst_worst_add(ledger->worst, &stall));
	tell_keeper(ledger);
}

/* The wait lasted for @length until @now. If it is @unfinished, the walker is calling. */
noinline void kst_blame_wait(struct kst_ledger *ledger, struct kst_thread *thread,
			     struct task_struct *task, enum kst_bucket reason, u32 why, u64 length,
			     u64 now, bool unfinished)
{
	static const struct kst_who nobody = { .comm.text = "[none]" };
	u32 row = READ_ONCE(thread->row);
	u64 place = kst_wait_place(ledger, thread, row, reason, length);
	u64 from = kst_booked_from(ledger, thread, now - length);
	u64 ns = kst_ledger_clip(ledger, from, now);
	bool over = !unfinished && now <= READ_ONCE(ledger->end);
	bool woken = reason == KST_RUNQ || (over && kst_is_blocked(reason));
	const struct kst_who *waker = woken ? &thread->waker : &nobody;

	if (!row || !ns)
		return;

	if (woken)
		book_waker(ledger, thread, place, ns);
	if (ledger->tallies[KST_PREEMPTORS].entries && kst_is_queued(reason))
		kst_preemptors_book(ledger, thread, task, now - length, now, !unfinished);
	if (ledger->tallies[KST_FUTEXES].entries && reason == KST_FUTEX)
		book_futex(ledger, task, row, waker, ns);
	if (kst_is_stall(reason, why) && ns > READ_ONCE(ledger->worst_floor))
		book_worst(ledger, thread,
			   stall_of(ledger, thread, place, why, waker, from, now, !over), now);
	/* Of a wait that began before the window, the length says more about the window. */
	if (ns >= KST_OUTLIER_MIN_NS && ledger->outliers && now - length >= ledger->start &&
	    may_be_outlier(thread, reason, why, over))
		book_outlier(ledger, stall_of(ledger, thread, place, why, waker, from, now, !over));
}

/*
 * The same for a wait of @ns that its owner has just ended. Nearly every one lies inside the window,
 * and is too short for any table of long waits.
 */
void kst_blame_ended(struct kst_ledger *ledger, struct kst_thread *thread, struct task_struct *task,
		     enum kst_bucket reason, u32 why, u64 ns)
{
	u64 now = thread->since, from = now - ns;
	u32 row = READ_ONCE(thread->row);

	if (!row || unlikely(!ns))
		return;
	if (unlikely(ns >= KST_OUTLIER_MIN_NS || reason == KST_FUTEX) ||
	    unlikely(ns > READ_ONCE(ledger->worst_floor) && kst_is_stall(reason, why)) ||
	    unlikely(from < READ_ONCE(ledger->start) || now > READ_ONCE(ledger->end)) ||
	    unlikely(from < ledger->rows.row[row].joined)) {
		kst_blame_wait(ledger, thread, task, reason, why, ns, now, false);
		return;
	}
	if (reason != KST_PREEMPTED)
		book_waker(ledger, thread, kst_wait_place(ledger, thread, row, reason, ns), ns);
	if (kst_is_queued(reason) && ledger->tallies[KST_PREEMPTORS].entries &&
	    unlikely(!kst_preemptors_book_last(ledger, thread, task, row, from, now)))
		kst_preemptors_book(ledger, thread, task, from, now, true);
}
