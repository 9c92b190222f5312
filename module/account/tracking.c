// SPDX-License-Identifier: GPL-2.0
/* A thread's life: from its fork, or from when the hooks attach, to its last switch. */
#include "base/clock.h"
#include "base/context.h"
#include "base/kick.h"
#include "contention.h"
#include "core/fold.h"
#include "events/fields.h"
#include "kstack/stacks.h"
#include "preemptors.h"
#include "threads/selection.h"
#include "threads/table.h"
#include "timeline.h"
#include "totals.h"
#include "tracking.h"

atomic_t kst_unrecycled, kst_unfolded;

/*
 * Starts to follow @task, in @bucket; @parent is the thread that is forking it,
 * if any. NULL if there is no room. Probes, or the walker under RCU.
 */
struct kst_thread *kst_track(struct task_struct *task, const struct kst_thread *parent,
			     enum kst_bucket bucket)
{
	struct kst_thread *thread = kst_threads_claim(&kst_threads, task);
	struct kst_ledger *ledger = kst_open_ledger();
	u64 now = kst_now();

	if (!thread)
		return NULL;

	thread->mark = kst_mark(now, KST_UNKNOWN);
	thread->since = now;
	thread->traced = now;
	thread->ender = parent ? parent->who.pid : 0;
	thread->partial = bucket == KST_UNKNOWN;
	thread->stack = bucket == KST_UNKNOWN ? KST_STACK_LOST : KST_STACK_NEW;
	thread->who.pid = task->pid;
	thread->who.comm = kst_name_printable(task->comm);
	thread->tgid = task->tgid;
	thread->waker = parent ? parent->who : KST_NOBODY;
	thread->in_pids = (parent && parent->in_pids) || kst_filter_pids(task);
	thread->listeners = parent ? READ_ONCE(parent->listeners) : 0;
	thread->selected = thread->in_pids && kst_filter_cgroup(task);
	kst_ledger_correct(thread, thread->mark, bucket);
	if (kst_active(KST_LOCKS))
		kst_contention_watch(thread);
	if (thread->selected && ledger && READ_ONCE(ledger->end) == KST_NEVER)
		kst_ledger_join(ledger, thread, now);

	kst_thread_publish(thread, task);
	return thread;
}

/* Once the thread's time has been booked. Probes, or the walker under RCU. */
void kst_untrack(struct kst_thread *thread, struct task_struct *task)
{
	struct kst_ledger *ledger = kst_open_ledger();
	u32 row = READ_ONCE(thread->own_row);

	if (!kst_threads_bury(&kst_threads, thread, task))
		return;
	if (READ_ONCE(kst_tracing))
		kst_timeline_name(thread, task, true);
	if (kst_active(KST_TOTALS))
		kst_totals_exit(thread, task);
	if (ledger && row >= KST_FIRST_ROW) {
		ledger->rows.row[row].cgroup_id = kst_cgroup_id(task);
		if (READ_ONCE(ledger->end) == KST_NEVER)
			WRITE_ONCE(ledger->rows.row[row].exited, true);
	}
	atomic_inc(&kst_unrecycled);
	atomic_inc(&kst_unfolded);
}

/* For a task that a switch finds on its CPU. Probes. */
struct kst_thread *kst_find_or_adopt(struct task_struct *task, bool dead)
{
	struct kst_thread *thread = kst_thread_of(task);

	if (thread || dead)
		return thread;

	kst_probe_enter();
	thread = kst_track(task, NULL, KST_UNKNOWN);
	kst_probe_exit();
	return thread;
}

/* In the parent. Probes. */
void kst_track_fork(struct task_struct *task)
{
	struct kst_ledger *ledger = kst_open_ledger();

	if (task->pid && !kst_thread_of(task) && !kst_track(task, kst_current(), KST_RUNQ))
		kst_count(KST_LOST_UNTRACKED);
	if (kst_threads_run_short() || atomic_read(&kst_unrecycled) >= (int)KST_SPARE_SLOTS)
		kst_kick_janitor();
	/* A round reads whole tables, so it has to gain a share of them. */
	if (ledger && atomic_read(&kst_unfolded) > ledger->rows.count / 64 &&
	    kst_ledger_crowded(ledger))
		kst_kick_janitor();
}

/* Exec renames too, after a thread that is not the leader has taken over its id. Probes. */
void kst_track_rename(struct task_struct *task, const char *comm)
{
	struct kst_thread *thread = kst_thread_of(task);
	struct kst_ledger *ledger = kst_open_ledger();

	if (!thread)
		return;
	if (READ_ONCE(kst_tracing))
		kst_timeline_name(thread, task, false);
	thread->who.comm = kst_name_printable(comm);
	thread->who.pid = task->pid;
	if (ledger)
		kst_ledger_rename(ledger, thread);
}

/* The thread that stopped @cpu has parked itself, and nothing can wake it before @cpu returns. */
void kst_park_stopper(unsigned int cpu)
{
	struct kst_thread *thread = per_cpu(kst_running, cpu);
	struct task_struct *task = thread ? kst_thread_task(thread) : NULL;
	struct kst_stack_ref ref = { .id = KST_STACK_LOST };
	u64 now = kst_now();
	unsigned long flags;

	per_cpu(kst_running, cpu) = NULL;
	if (kst_active(KST_BLAME))
		kst_preemptors_offline(cpu, now);
	if (!task)
		return;

	if (kst_wants_stack(thread)) {
		kst_walk_task(kst_walk_scratch(), task);
		ref = kst_walk_store(kst_walk_scratch());
	}
	WRITE_ONCE(thread->stack, ref.id);
	WRITE_ONCE(thread->wchan, ref.caller);
	local_irq_save(flags);
	kst_ledger_turn(kst_open_ledger(), thread, (struct kst_step){ now, KST_SLEEP, KST_CPU, 0 });
	local_irq_restore(flags);
}
