// SPDX-License-Identifier: GPL-2.0
/* Keeps each CPU's log of who ran, and books it to the threads that waited meanwhile. */
#include "base/error.h"
#include "core/runlog.h"
#include "preemptors.h"
#include "wakers.h"

static struct kst_runlog *logs;

/* Books the part of @thread's wait that it has spent queued on @cpu. See kst_runlog_book(). */
void kst_preemptors_book(struct kst_ledger *ledger, const struct kst_thread *thread, int cpu,
			 u64 from, u64 to, bool metered)
{
	u32 row = READ_ONCE(thread->row);

	from = max3(from, READ_ONCE(thread->queued), READ_ONCE(ledger->start));
	if (row)
		kst_runlog_book(ledger, &logs[cpu], row, from, min(to, READ_ONCE(ledger->end)),
				metered);
}

/* Under this CPU's run-queue lock. @in is @next's thread; both threads may be NULL. */
void kst_preemptors_switch(const struct kst_thread *out, const struct kst_thread *in,
			   const struct task_struct *next, u64 now)
{
	struct kst_runlog *log = &logs[smp_processor_id()];
	struct kst_who who = kst_who_is(in, next);

	/* An exec may have renamed it since it came. */
	if (out)
		kst_runlog_run(log, log->count - 1)->who = out->who;
	kst_runlog_push(log, now, &who);
}

/* Nothing runs on @cpu, and nothing writes its log, until it is back. */
void kst_preemptors_offline(unsigned int cpu, u64 now)
{
	kst_runlog_push(&logs[cpu], now, &KST_IDLE);
}

/* For a queued task, this holds the run-queue lock of the CPU that it leaves. */
void kst_preemptors_migrate(struct task_struct *task)
{
	struct kst_thread *thread = kst_thread_of(task);
	struct kst_ledger *ledger = kst_open_ledger();
	u64 now;

	if (!thread || !kst_is_queued(kst_thread_bucket(thread)))
		return;
	now = kst_now();
	if (ledger && ledger->tallies[KST_PREEMPTORS].entries)
		kst_preemptors_book(ledger, thread, task_cpu(task),
				    kst_booked_from(ledger, thread, thread->since), now, true);
	WRITE_ONCE(thread->queued, now);
}

int kst_preemptors_start(void)
{
	logs = kst_alloc(nr_cpu_ids, sizeof(*logs));
	return logs ? 0 : kst_fail(-ENOMEM, "no memory for the logs of who ran");
}

static void log_current(void *unused)
{
	kst_preemptors_switch(NULL, kst_thread_of(current), current, kst_now());
}

/* A thread that hogs its CPU would never be logged by a switch. */
void kst_preemptors_started(void)
{
	on_each_cpu(log_current, NULL, true);
}

void kst_preemptors_stop(void)
{
	kst_free(logs);
	kst_wakers_forget_stacks();
}
