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

void kst_blame_add_wake(struct kst_ledger *ledger, const struct kst_thread *thread, u64 place,
			u64 ns)
{
	struct kst_wake_entry entry = kst_wake_of(thread, place, ns);

	if (!kst_name_equal(&entry.waker.comm, &KST_NOBODY.comm))
		kst_ledger_add(ledger, KST_WAKES, KST_WAKE_SHAPE, &entry);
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

/* Whether the @sums of the waits at @place make one of @ns an outlier that is worth keeping. */
static bool stands_out(struct kst_ledger *ledger, u64 place, u64 detail, u64 ns,
		       struct kst_wait_entry *sums)
{
	const struct kst_tally *tally = &ledger->tallies[KST_WAITS];
	const u64 key[] = { place, detail };
	const struct kst_wait_entry *entry = kst_tally_at_home(tally, KST_WAIT_SHAPE, key) ?:
						     kst_tally_peek(tally, key);

	if (!entry)
		return false;
	sums->ns = READ_ONCE(entry->ns);
	sums->count = READ_ONCE(entry->count);
	return kst_outliers_want(ledger->outliers, ns, sums->ns, sums->count);
}

static noinline void book_outlier(struct kst_ledger *ledger, struct kst_stall stall,
				  const struct kst_wait_entry *sums)
{
	kst_outliers_add(ledger->outliers, &stall, sums->ns, sums->count);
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
void kst_blame_wait(struct kst_ledger *ledger, struct kst_thread *thread, struct task_struct *task,
		    enum kst_bucket reason, u32 why, u64 length, u64 now, bool unfinished)
{
	static const struct kst_who nobody = { .comm.text = "[none]" };
	u32 row = READ_ONCE(thread->row);
	u64 place = kst_wait_place(ledger, thread, row, reason, length);
	u64 from = kst_booked_from(ledger, thread, now - length);
	u64 ns = kst_ledger_clip(ledger, from, now);
	bool over = !unfinished && now <= READ_ONCE(ledger->end);
	bool woken = reason == KST_RUNQ || (over && kst_is_blocked(reason));
	const struct kst_who *waker = woken ? &thread->waker : &nobody;
	struct kst_wait_entry sums;

	if (!row || !ns)
		return;

	if (woken)
		kst_blame_waker(ledger, thread, place, ns);
	if (ledger->tallies[KST_PREEMPTORS].entries && kst_is_queued(reason))
		kst_preemptors_book(ledger, thread, task, now - length, now, !unfinished);
	if (ledger->tallies[KST_FUTEXES].entries && reason == KST_FUTEX)
		book_futex(ledger, task, row, waker, ns);
	if (kst_is_stall(reason, why) && ns > READ_ONCE(ledger->worst_floor))
		book_worst(ledger, thread,
			   stall_of(ledger, thread, place, why, waker, from, now, !over), now);
	/* Of a wait that began before the window, the length says more about the window. */
	if (ns >= KST_OUTLIER_MIN_NS && ledger->outliers && now - length >= ledger->start &&
	    may_be_outlier(thread, reason, why, over) &&
	    stands_out(ledger, place, kst_detail(kst_thread_name(thread), why), ns, &sums))
		book_outlier(ledger, stall_of(ledger, thread, place, why, waker, from, now, !over),
			     &sums);
}
