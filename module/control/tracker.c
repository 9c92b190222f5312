// SPDX-License-Identifier: GPL-2.0
/* Starts and stops following threads, and catches up with those that were there before. */
#include <linux/pid_namespace.h>

#include "account/tracking.h"
#include "causes/classify.h"
#include "core/ledger.h"
#include "kstack/stacks.h"
#include "probes/hooks.h"
#include "threads/selection.h"
#include "threads/table.h"
#include "tracker.h"

#define ADOPT_TRIES 4

static struct kst_hooks *const hooks[] = {
	/* Deaths must be seen before the first thread is added. */
	&kst_sched_hooks, &kst_hotplug_hooks, &kst_task_hooks, &kst_lock_hooks, &kst_reclaim_hooks,
};

static void adopt(struct task_struct *task)
{
	struct kst_thread *thread = NULL;

	/* If a switch is adding it at the same moment, both can fail. */
	for (int try = 0; !thread && try < ADOPT_TRIES; try++) {
		if (kst_thread_of(task) || READ_ONCE(task->__state) & TASK_DEAD)
			return;
		thread = kst_track(task, NULL, KST_UNKNOWN);
	}
	if (!thread) {
		if (!kst_thread_of(task))
			kst_count(KST_LOST_UNTRACKED);
		return;
	}
	/* Either its last switch finds it in the table, or it is dead by now. */
	smp_mb();
	if (READ_ONCE(task->__state) & TASK_DEAD)
		kst_untrack(thread, task);
}

/* Goes by pid, not along the task list, so as to leave RCU after each task. */
static void adopt_all(void)
{
	struct pid *pid;
	int nr = 1;

	do {
		rcu_read_lock();
		pid = find_ge_pid(nr, &init_pid_ns);
		if (pid) {
			struct task_struct *task = pid_task(pid, PIDTYPE_PID);

			if (task)
				adopt(task);
			nr = pid_nr(pid) + 1;
		}
		rcu_read_unlock();
		kst_threads_make_room();
		cond_resched();
	} while (pid);
}

static void detach(unsigned int count)
{
	while (count--)
		kst_hooks_detach(hooks[count]);
	tracepoint_synchronize_unregister();
	kst_threads_stop();
}

int kst_tracker_start(void)
{
	int err = kst_threads_start();

	if (err)
		return err;
	for (unsigned int i = 0; i < ARRAY_SIZE(hooks); i++) {
		err = kst_hooks_attach(hooks[i]);
		if (err) {
			detach(i);
			return err;
		}
	}
	adopt_all();
	return 0;
}

static void settle(struct kst_thread *thread, struct task_struct *task, void *data)
{
	/* Every switch from here on changes the mark, so the correction fails if this goes stale. */
	u64 mark = smp_load_acquire(&thread->mark);
	enum kst_bucket bucket = kst_mark_bucket(mark);
	bool needs_stack = kst_wants_stack(thread) && READ_ONCE(thread->stack) == KST_STACK_LOST;

	if (bucket != KST_UNKNOWN && (kst_is_running(bucket) || !needs_stack))
		return;
	bucket = kst_inspect(thread, task, needs_stack);
	if (kst_mark_bucket(mark) == KST_UNKNOWN)
		kst_ledger_correct(thread, mark, bucket);
}

/* Finds the bucket and stack of each thread that has not switched since the probes began. */
void kst_tracker_settle(void)
{
	kst_visit_threads(settle, NULL);
}

static void forget_stack(struct kst_thread *thread, struct task_struct *task, void *data)
{
	if (READ_ONCE(thread->stack) != KST_STACK_NEW)
		WRITE_ONCE(thread->stack, KST_STACK_LOST);
}

/* Their ids would mean other stacks in the next depot. */
void kst_tracker_stop_stacks(void)
{
	kst_stacks_stop();
	kst_visit_threads(forget_stack, NULL);
}

void kst_tracker_stop(void)
{
	detach(ARRAY_SIZE(hooks));
}
