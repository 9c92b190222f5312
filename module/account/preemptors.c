// SPDX-License-Identifier: GPL-2.0
/* Keeps each CPU's log of who ran, and books it to the threads that waited meanwhile. */
#include "base/error.h"
#include "base/memory.h"
#include "preemptors.h"
#include "wakers.h"

DEFINE_PER_CPU(struct kst_runlog *, kst_runlogs);

/* Those who ran while a limit held the thread took nothing from it. Returns the end of that time. */
static noinline u64 book_hold(struct kst_ledger *ledger, u32 row, int cpu, struct kst_hold hold,
			      u64 from, bool metered)
{
	struct kst_preemptor_entry entry = {
		.place = kst_place(row, KST_RUNQ, 0),
		.ns = kst_ledger_clip(ledger, max(from, hold.until - hold.ns), hold.until),
	};

	if (!hold.ns)
		return from;
	/* Where between several pieces the rest lay is not known. */
	if (hold.in_one_piece)
		kst_runlog_book(ledger, per_cpu(kst_runlogs, cpu), row, from,
				min(READ_ONCE(ledger->end), hold.until - hold.ns), metered);
	snprintf(entry.by.comm.text, KST_NAME_LEN, "[%s]", kst_cause_name(kst_why_cause(hold.why)));
	if (entry.ns)
		kst_ledger_add(ledger, KST_PREEMPTORS, KST_PREEMPTOR_SHAPE, &entry);
	return max(from, hold.until);
}

/* Books the part of a wait that began at @since which @thread has spent on its present queue. */
void kst_preemptors_book(struct kst_ledger *ledger, const struct kst_thread *thread,
			 struct task_struct *task, u64 since, u64 to, bool metered)
{
	u64 from = max3(kst_booked_from(ledger, thread, since), READ_ONCE(thread->queued),
			READ_ONCE(ledger->start));
	u32 row = READ_ONCE(thread->row);

	if (!row)
		return;
	if (kst_may_be_limited(task))
		from = book_hold(ledger, row, task_cpu(task),
				 kst_limits_held(thread, task, since, to), from, metered);
	kst_runlog_book(ledger, per_cpu(kst_runlogs, task_cpu(task)), row, from,
			min(to, READ_ONCE(ledger->end)), metered);
}

/* Nothing runs on @cpu, and nothing writes its log, until it is back. */
void kst_preemptors_offline(unsigned int cpu, u64 now)
{
	kst_runlog_push(per_cpu(kst_runlogs, cpu), now, &KST_IDLE);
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
		kst_preemptors_book(ledger, thread, task, thread->since, now, true);
	WRITE_ONCE(thread->queued, now);
}

static void free_logs(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		kst_free(xchg(&per_cpu(kst_runlogs, cpu), NULL));
}

int kst_preemptors_start(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		per_cpu(kst_runlogs, cpu) = kst_alloc_near(cpu, sizeof(struct kst_runlog));
		if (!per_cpu(kst_runlogs, cpu)) {
			free_logs();
			return kst_fail(-ENOMEM, "no memory for the logs of who ran");
		}
	}
	return 0;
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
	free_logs();
	kst_wakers_forget_stacks();
}
