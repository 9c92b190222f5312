// SPDX-License-Identifier: GPL-2.0
/*
 * A wait behind n threads has n culprits, and booking each would make a switch
 * dearer the longer the queue is. So exact steps are metered by the clock, and
 * what is left of a wait when they run out goes, marked as an estimate, to the
 * thread that ran at one random instant of it. That is unbiased.
 */
#include "runlog.h"

#define NS_PER_STEP 50000ull
#define SAVED_STEPS 256
/* Runs that may be overwritten while the walker reads. */
#define MARGIN 64

static void add(struct kst_ledger *ledger, u32 row, const struct kst_run *run, u64 ns, bool exact)
{
	struct kst_preemptor_entry entry = {
		.place = kst_place(row, KST_RUNQ, 0),
		.by = kst_party(&run->who),
		.ns = ns,
		.estimated_ns = exact ? 0 : ns,
	};

	kst_ledger_add(ledger, KST_PREEMPTORS, KST_PREEMPTOR_SHAPE, &entry);
}

static __always_inline void book(struct kst_ledger *ledger, u32 row, const struct kst_run *run,
				 u64 ns, bool exact)
{
	if (unlikely(!kst_runlog_book_quickly(ledger, row, run, ns, exact)))
		add(ledger, row, run, ns, exact);
}

/* Books [@from, @to], which the runs from @low to @high cover. */
static void book_rest(struct kst_ledger *ledger, struct kst_runlog *log, u32 row, u64 from, u64 to,
		      u64 low, u64 high)
{
	u64 instant = from + (kst_hash_add(kst_hash_add(0, to), from) >> 8) % (to - from);
	u64 last = high;

	while (low < high) {
		u64 middle = high - (high - low) / 2;

		if (kst_runlog_run(log, middle)->start <= instant)
			low = middle;
		else
			high = middle - 1;
	}
	book(ledger, row, kst_runlog_run(log, low), to - from,
	     low == last && kst_runlog_run(log, low)->start <= from);
}

static bool take_step(struct kst_runlog *log, u64 now)
{
	if (log->paid + NS_PER_STEP > now)
		return false;
	log->paid = max(log->paid, now - min(now, SAVED_STEPS * NS_PER_STEP)) + NS_PER_STEP;
	return true;
}

/* Books who ran in [@from, @to] to @row. With @metered, hold the CPU's run-queue lock. */
void kst_runlog_book(struct kst_ledger *ledger, struct kst_runlog *log, u32 row, u64 from, u64 to,
		     bool metered)
{
	/* Pairs with the release in kst_runlog_push(). */
	u64 next = smp_load_acquire(&log->count);
	u64 oldest = next - min(next, (u64)KST_RUNLOG_SIZE - MARGIN);
	unsigned int steps = metered ? KST_RUNLOG_PROBE_STEPS : KST_RUNLOG_MAX_STEPS;
	u64 now = to;

	from = max(from, kst_runlog_run(log, oldest)->start);
	while (next > oldest && to > from) {
		const struct kst_run *run = kst_runlog_run(log, --next);
		u64 start = max(run->start, from);

		if (start >= to)
			continue;
		if (start > from && (!--steps || (metered && !take_step(log, now)))) {
			book_rest(ledger, log, row, from, to, oldest, next);
			return;
		}
		book(ledger, row, run, to - start, true);
		to = start;
	}
}
