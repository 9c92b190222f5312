// SPDX-License-Identifier: GPL-2.0
/* The scheduler's probes. All run with interrupts off, under a run-queue lock or a pi_lock. */
#include <linux/mm.h>

#include <trace/events/sched.h>

#include "account/switch.h"
#include "hooks.h"

static void on_switch(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	kst_switch(prev, next, prev_state, KST_HERE);
}

static void on_waking(void *data, struct task_struct *task)
{
	kst_waking(task, KST_HERE);
}

static void on_wakeup(void *data, struct task_struct *task)
{
	kst_wake(task);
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
}

static struct kst_hook migrate_hooks[] = {
	KST_HOOK(sched_migrate_task, on_migrate),
};

struct kst_hooks kst_migrate_hooks = KST_HOOKS(migrate_hooks, true);
