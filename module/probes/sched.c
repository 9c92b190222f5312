// SPDX-License-Identifier: GPL-2.0
/* The scheduler's probes. All run with interrupts off, under a run-queue lock or a pi_lock. */
#include <linux/mm.h>

#include <trace/events/sched.h>

#include "account/switch.h"
#include "account/timeline.h"
#include "hooks.h"

/* These probes have a second copy with the causes, so that the first pays nothing for them. */
static void on_switch(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	if (kst_active(KST_LIMITS))
		kst_switch(prev, next, prev_state, KST_HERE, true);
	else
		kst_switch(prev, next, prev_state, KST_HERE, false);
}

static void on_waking(void *data, struct task_struct *task)
{
	kst_waking(task, KST_HERE);
}

static void on_wakeup(void *data, struct task_struct *task)
{
	if (kst_active(KST_LIMITS))
		kst_wake(task, true);
	else
		kst_wake(task, false);
}

static struct kst_hook sched_hooks[] = {
	KST_HOOK(sched_wakeup, on_wakeup),
	KST_HOOK(sched_switch, on_switch),
	KST_HOOK(sched_waking, on_waking),
};

struct kst_hooks kst_sched_hooks = KST_HOOKS(sched_hooks, false);

static void on_migrate(void *data, struct task_struct *task, int to_cpu)
{
	if (kst_active(KST_BLAME))
		kst_preemptors_migrate(task);
	if (kst_may_be_limited(task) && kst_active(KST_LIMITS))
		kst_hindsight_migrates(task, to_cpu);
	if (READ_ONCE(kst_tracing)) {
		struct kst_thread *thread = kst_thread_of(task);

		if (thread && kst_is_queued(kst_thread_bucket(thread)))
			kst_timeline_cut(thread, kst_now());
	}
}

/* A holder gives back the priority that it has inherited as it unlocks, and then runs on. */
static void on_inherit(void *data, struct task_struct *task, struct task_struct *from)
{
	struct kst_thread *thread = task == current ? kst_current() : NULL;

	if (thread && READ_ONCE(kst_tracing) && task->prio < task->normal_prio &&
	    kst_is_running(kst_thread_bucket(thread)))
		kst_timeline_cut(thread, kst_now());
}

static struct kst_hook migrate_hooks[] = {
	KST_HOOK(sched_pi_setprio, on_inherit),
	KST_HOOK(sched_migrate_task, on_migrate),
};

struct kst_hooks kst_migrate_hooks = KST_HOOKS(migrate_hooks, true);
