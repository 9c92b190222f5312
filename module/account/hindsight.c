// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/signal.h>

#include "base/active.h"
#include "base/clock.h"
#include "causes/bios.h"
#include "causes/futex.h"
#include "causes/limits.h"
#include "hindsight.h"
#include "owners.h"
#include "pieces.h"

/* The end of a ring's last I/O is the end of the wait, unless that goes on for this much longer. */
#define LINGER_NS NSEC_PER_MSEC

/* Holds that came in several pieces are booked as one, which ends with the last. */
void kst_hindsight_queued(struct kst_thread *thread, struct task_struct *task, u64 now)
{
	u64 mark = smp_load_acquire(&thread->mark); /* as in kst_ledger_move() */
	struct kst_ledger *ledger = kst_open_ledger();
	struct kst_hold hold;
	u64 ns;

	if (!kst_is_queued(kst_mark_bucket(mark)))
		return;
	hold = kst_limits_held(thread, task, READ_ONCE(thread->since), now);
	ns = hold.ns ? kst_limits_claim(thread, hold) : 0;
	if (!ns || hold.until <= kst_mark_time(mark))
		return;
	/* The walker has left it held, and it has been so ever since. */
	if ((kst_mark_why(thread, mark) == hold.why && hold.until - ns <= kst_mark_time(mark)) ||
	    kst_ledger_recause(ledger, thread, &mark, hold.until - ns, hold.why))
		kst_ledger_recause(ledger, thread, &mark, hold.until, KST_FOR_QUEUE);
}

/* For a queued task, this holds the run-queue lock of the CPU that it leaves. */
void kst_hindsight_migrates(struct task_struct *task, int to_cpu)
{
	struct kst_thread *thread = kst_thread_of(task);
	u64 now;

	if (!thread || !kst_is_queued(kst_thread_bucket(thread)))
		return;
	now = kst_now();
	kst_hindsight_queued(thread, task, now);
	kst_limits_queued(thread, task, to_cpu, now);
}

void kst_hindsight_waking(struct kst_thread *thread, struct task_struct *task)
{
	struct kst_clues *clues = kst_clues_of(thread);

	if (!kst_is_blocked(kst_thread_bucket(thread)))
		return;
	if (clues->doubtful || clues->timed)
		clues->cause = kst_futex_woken(thread, task);
	if (kst_active(KST_OWNERSHIP))
		kst_owners_waking(thread, clues);
}

static void split_io(struct kst_pieces *pieces, const struct kst_io *io, bool is_ring, u64 now)
{
	u32 disk = kst_why(KST_FOR_DISK, READ_ONCE(io->disk));
	enum kst_cause first = kst_why_cause(kst_mark_why(pieces->thread, pieces->mark));
	u64 since = pieces->start, done = READ_ONCE(io->done);

	if (first == KST_FOR_IO_LIMIT && !atomic_read(&io->held))
		kst_pieces_turn(pieces, min(READ_ONCE(io->released), now), disk);
	if (first == KST_FOR_POLL && READ_ONCE(io->submitted) >= since)
		kst_pieces_turn(pieces, min(READ_ONCE(io->busy_since), now), disk);
	if (is_ring && !atomic_read(&io->flying) && done >= since && done + LINGER_NS < now)
		kst_pieces_turn(pieces, done, KST_FOR_POLL);
}

/* Moves the time of @series from the cause that it was @booked for to @cause, in a wait of @length. */
static void rebook(struct kst_ledger *ledger, const struct kst_thread *thread,
		   const struct kst_series *series, enum kst_cause booked, enum kst_cause cause,
		   u64 length)
{
	u64 place = kst_place(READ_ONCE(thread->row), KST_FUTEX, 0);

	kst_ledger_add_cause(ledger,
			     &(struct kst_cause_entry){ place, kst_what(booked, thread->futex),
							-series->ns, -series->count });
	kst_ledger_add_cause(ledger,
			     &(struct kst_cause_entry){ place, kst_what(cause, thread->futex),
							series->ns, 0, series->ns, length });
}

/* Timeouts that a thread ends at last become one wait with the last. Returns when that began. */
static u64 follow_series(struct kst_thread *thread, struct kst_clues *clues, enum kst_cause booked,
			 u64 now)
{
	struct kst_ledger *ledger = kst_open_ledger();
	struct kst_series *series = &clues->series;
	u64 start = series->start ?: thread->since;
	bool books = ledger && ledger->plain && READ_ONCE(thread->row);

	if (!books || series->window != READ_ONCE(ledger->start))
		*series = (struct kst_series){ series->futex, .window = books ? ledger->start : 0 };
	if (!thread->by_thread) {
		u64 ns = books ? kst_ledger_clip(ledger,
						 kst_booked_from(ledger, thread, thread->since),
						 now) :
				 0;

		series->start = start;
		series->ns += ns;
		series->count += !!ns;
		return 0;
	}
	/* Leaves out the moments on a CPU between them. */
	start = thread->since - series->ns;
	if (series->ns)
		rebook(ledger, thread, series, booked, clues->cause, now - start);
	*series = (struct kst_series){ series->futex };
	return start;
}

/* Returns the kst_why() that took most of the wait. */
u32 kst_hindsight_blocked(struct kst_thread *thread, struct task_struct *task, u64 now)
{
	struct kst_pieces pieces = { thread, READ_ONCE(thread->mark), thread->since };
	enum kst_cause booked = kst_why_cause(kst_mark_why(thread, pieces.mark));
	struct kst_clues *clues = kst_clues_of(thread);
	const struct kst_io *ring;
	u64 since = thread->since;

	WRITE_ONCE(thread->watched, false);
	now = max(now, since);
	if (clues->cause == KST_FOR_IO_LIMIT) {
		split_io(&pieces, &clues->io, false, now);
	} else if (clues->cause == KST_FOR_POLL) {
		ring = kst_io_awaited(task);
		if (ring)
			split_io(&pieces, ring, true, now);
	} else if (kst_mark_bucket(pieces.mark) == KST_FUTEX) {
		kst_pieces_turn(&pieces, since, clues->cause);
	}
	kst_pieces_weigh(&pieces, now);
	if (clues->timed)
		since = follow_series(thread, clues, booked, now);
	if (since && kst_active(KST_OWNERSHIP))
		kst_owners_book(kst_open_ledger(), thread, pieces.longest_why, since, now, false);
	return pieces.longest_why;
}
