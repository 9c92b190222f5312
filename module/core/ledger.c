// SPDX-License-Identifier: GPL-2.0
/* The parts of the ledger that are off the probes' common path. */
#include "ledger.h"

#define FLUSH_TRIES 8

/* @tallies has a bit for each enum kst_tally_id to collect. Destroy it even on failure. */
int kst_ledger_init(struct kst_ledger *ledger, u32 max_threads, u32 max_stacks,
		    unsigned long tallies)
{
	const struct {
		struct kst_shape shape;
		u32 slots;
	} plan[KST_NR_TALLIES] = {
		[KST_WAITS] = { KST_WAIT_SHAPE, max(max_stacks, max_threads) * 8 },
	};
	int err = kst_rows_init(&ledger->rows, max_threads);

	ledger->start = KST_NEVER;
	ledger->end = KST_NEVER;
	for (int i = 0; i < KST_NR_TALLIES && !err; i++)
		if (tallies & BIT(i))
			err = kst_tally_init(&ledger->tallies[i], plan[i].shape, plan[i].slots);
	return err;
}

void kst_ledger_destroy(struct kst_ledger *ledger)
{
	for (int i = 0; i < KST_NR_TALLIES; i++)
		kst_tally_destroy(&ledger->tallies[i]);
	kst_rows_destroy(&ledger->rows);
}

/* Keeps the time of a wait that the tally has no room for. Any context. */
void kst_ledger_unsorted(struct kst_ledger *ledger, u64 place, u64 ns)
{
	struct kst_row *row = &ledger->rows.row[kst_place_row(place)];

	atomic64_add(ns, &row->unsorted_ns[kst_place_bucket(place) - KST_FIRST_REASON]);
	kst_count(KST_LOST_WAITS);
}

/* False if the owner moved the thread meanwhile. */
static bool try_flush(struct kst_ledger *ledger, struct kst_thread *thread, u64 now, bool last)
{
	/* What is read from here on belongs to this mark if the cmpxchg succeeds. */
	u64 mark = smp_load_acquire(&thread->mark);
	enum kst_bucket bucket = kst_mark_bucket(mark);
	u64 since = READ_ONCE(thread->since);
	u32 stack = kst_ledger_stack(ledger, READ_ONCE(thread->stack), now - min(since, now));
	bool by_stack = kst_is_waiting(bucket) && ledger->tallies[KST_WAITS].entries;
	u32 row = thread->row;
	u64 ns;

	if (kst_mark_time(mark) >= now)
		return true;
	/* It may yet grow long enough to deserve its stack. */
	if (row && by_stack && stack == KST_STACK_SHORT && !last)
		return true;
	if (cmpxchg(&thread->mark, mark, kst_mark(now, bucket)) != mark)
		return false;

	ns = kst_ledger_clip(ledger, kst_mark_time(mark), now);
	if (!row || !ns || bucket == KST_UNKNOWN)
		return true;
	atomic64_add(ns, &ledger->rows.row[row].ns[bucket]);
	if (by_stack)
		kst_ledger_book_wait(ledger, kst_place(row, bucket, stack), ns, last);
	return true;
}

/*
 * Books @thread up to @now, in the bucket that it is in; @last if its row is
 * about to close. An owner that wins the race has booked it itself. Walker only.
 */
void kst_ledger_flush(struct kst_ledger *ledger, struct kst_thread *thread, u64 now, bool last)
{
	for (int i = 0; i < FLUSH_TRIES; i++)
		if (try_flush(ledger, thread, now, last))
			break;
}

/* Gives @thread a row from @now on. The walker, or the owner of an unpublished thread. */
void kst_ledger_join(struct kst_ledger *ledger, struct kst_thread *thread, u64 now)
{
	kst_ledger_flush(ledger, thread, now, false);
	/* An owner that sees the row has a mark that leaves out the time before. */
	smp_store_release(&thread->row, kst_rows_take(&ledger->rows, thread));
}
