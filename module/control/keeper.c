// SPDX-License-Identifier: GPL-2.0
/*
 * The keeper saves paths, completes a freeze, and looks for the stalls that have not ended. It is a
 * thread of its own, named kstall, so that the time which it takes from others is not blamed on a
 * kworker.
 */
#include <linux/kthread.h>

#include "account/alarms.h"
#include "base/context.h"
#include "base/error.h"
#include "freeze.h"
#include "keeper.h"
#include "overdue.h"
#include "timeline.h"

static struct task_struct *keeper;
static bool is_called;
/* When to look for overdue stalls next. Walker. */
static u64 due;

/* Returns when it is to be called again at the latest. */
static u64 do_chores(void)
{
	const struct kst_ledger *ledger = kst_open_ledger();

	if (kst_now() >= due)
		due = kst_find_overdue();
	kst_freeze_settle();
	if (ledger && ledger->outliers && !ledger->timeline->is_finished &&
	    xchg(&ledger->timeline->has_lapped, false))
		kst_keep_paths(ledger);
	return due;
}

static int keeper_fn(void *unused)
{
	u64 until = KST_NEVER;

	for (;;) {
		ktime_t time = until;

		set_current_state(TASK_IDLE);
		if (kthread_should_stop())
			break;
		if (!READ_ONCE(is_called))
			schedule_hrtimeout(until == KST_NEVER ? NULL : &time, HRTIMER_MODE_ABS);
		__set_current_state(TASK_RUNNING);
		/* Whoever stops this thread holds the mutex. */
		while (!mutex_trylock(&kst_mutex)) {
			if (kthread_should_stop())
				return 0;
			schedule_timeout_idle(1);
		}
		smp_store_mb(is_called, false); /* what comes from here on calls again */
		until = do_chores();
		mutex_unlock(&kst_mutex);
	}
	__set_current_state(TASK_RUNNING);
	return 0;
}

static void call_keeper(struct irq_work *call)
{
	WRITE_ONCE(is_called, true);
	wake_up_process(keeper);
}

void kst_keeper_rearm(void)
{
	u64 ns = kst_timelines[KST_OF_WINDOW] && kst_freeze_over.ns ? kst_freeze_over.ns :
								      KST_NEVER;

	for (int i = 0; i < KST_MAX_LISTENERS; i++)
		if (kst_listeners[i] && kst_listeners[i]->over.ns)
			ns = min(ns, kst_listeners[i]->over.ns);
	WRITE_ONCE(kst_alarm_ns, ns);
	due = ns == KST_NEVER ? KST_NEVER : 0;
	if (keeper && !due)
		call_keeper(NULL);
	kst_alarms_wake();
}

int kst_keeper_start(void)
{
	struct task_struct *task = kthread_create(keeper_fn, NULL, KBUILD_MODNAME);

	if (IS_ERR(task))
		return kst_fail(PTR_ERR(task), "can't start a kernel thread: %pe", task);
	/* It has to come through when the machine is at its busiest. */
	set_user_nice(task, MIN_NICE);
	keeper = get_task_struct(task);
	due = KST_NEVER;
	init_irq_work(&kst_keeper_call, call_keeper);
	wake_up_process(task);
	return 0;
}

void kst_keeper_stop(void)
{
	irq_work_sync(&kst_keeper_call);
	kthread_stop(keeper);
	put_task_struct(keeper);
	keeper = NULL;
}
