/* SPDX-License-Identifier: GPL-2.0 */
/* Who had the CPU that a thread waited for, while KST_BLAME is active. */
#ifndef KSTALL_ACCOUNT_PREEMPTORS_H
#define KSTALL_ACCOUNT_PREEMPTORS_H

#include "causes/limits.h"
#include "core/runlog.h"
#include "threads/table.h"

DECLARE_PER_CPU(struct kst_runlog *, kst_runlogs);

void kst_preemptors_book(struct kst_ledger *ledger, const struct kst_thread *thread,
			 struct task_struct *task, u64 since, u64 to, bool metered);
void kst_preemptors_migrate(struct task_struct *task);
void kst_preemptors_offline(unsigned int cpu, u64 now);

int kst_preemptors_start(void);
void kst_preemptors_started(void);
void kst_preemptors_stop(void);

/*
 * Returns the run that ends. @in is @next's thread; both threads may be NULL. Under this CPU's
 * run-queue lock.
 */
static __always_inline const struct kst_run *kst_preemptors_switch(const struct kst_thread *out,
								   const struct kst_thread *in,
								   const struct task_struct *next,
								   u64 now)
{
	struct kst_runlog *log = __this_cpu_read(kst_runlogs);
	struct kst_run *last = kst_runlog_run(log, log->count - 1);

	/* An exec may have renamed it since it came. */
	if (out)
		last->who = out->who;
	if (likely(in)) {
		kst_runlog_push(log, now, &in->who);
	} else {
		struct kst_who who = kst_who_is(NULL, next);

		kst_runlog_push(log, now, &who);
	}
	return last;
}

/*
 * Books a wait inside the window, at the switch that ends it, if the @last run lasted for all of it,
 * and has an entry. Else it does nothing, and returns false.
 */
static __always_inline bool kst_preemptors_book_last(struct kst_ledger *ledger,
						     const struct kst_thread *thread,
						     const struct task_struct *task,
						     const struct kst_run *last, u32 row, u64 from,
						     u64 ns)
{
	return last && !kst_may_be_limited(task) && READ_ONCE(thread->queued) <= from &&
	       last->start <= from && kst_runlog_book_quickly(ledger, row, last, ns, true);
}

#endif
