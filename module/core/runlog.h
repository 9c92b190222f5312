/* SPDX-License-Identifier: GPL-2.0 */
/* Who has had one CPU lately, to tell a thread that waited for it who ran instead. */
#ifndef KSTALL_CORE_RUNLOG_H
#define KSTALL_CORE_RUNLOG_H

#include "ledger.h"

#define KST_RUNLOG_SIZE 1024
/* Exact steps for one wait: in a probe, and for the walker. */
#define KST_RUNLOG_PROBE_STEPS 8
#define KST_RUNLOG_MAX_STEPS 64

struct kst_run {
	u64 start;
	struct kst_who who;
};

/* Written under the CPU's run-queue lock. */
struct kst_runlog {
	u64 count;
	u64 paid; /* the time that exact steps have used up */
	struct kst_run runs[KST_RUNLOG_SIZE];
} ____cacheline_aligned;

static inline struct kst_run *kst_runlog_run(struct kst_runlog *log, u64 number)
{
	return &log->runs[number % KST_RUNLOG_SIZE];
}

static inline void kst_runlog_push(struct kst_runlog *log, u64 now, const struct kst_who *who)
{
	u64 count = log->count;

	kst_runlog_run(log, count)->start = now;
	kst_runlog_run(log, count)->who = *who;
	/* The walker reads the log without the lock. */
	smp_store_release(&log->count, count + 1);
}

/* Books @ns of @run to @row, or returns false if their entry is not found at once. */
static __always_inline bool kst_runlog_book_quickly(struct kst_ledger *ledger, u32 row,
						    const struct kst_run *run, u64 ns, bool exact)
{
	struct kst_preemptor_entry *entry =
		kst_tally_at_home(&ledger->tallies[KST_PREEMPTORS], KST_PREEMPTOR_SHAPE,
				  (u64[]){ kst_place(row, KST_RUNQ, 0), run->who.pid,
					   run->who.comm.words[0], run->who.comm.words[1] });

	if (!entry)
		return false;
	atomic64_add(ns, (atomic64_t *)&entry->ns);
	if (!exact)
		atomic64_add(ns, (atomic64_t *)&entry->estimated_ns);
	return true;
}

void kst_runlog_book(struct kst_ledger *ledger, struct kst_runlog *log, u32 row, u64 from, u64 to,
		     bool metered);

#endif
