// SPDX-License-Identifier: GPL-2.0
/* Notes who wakes a thread. */
#include <linux/mm.h>

#include <trace/events/sched.h>

#include "probes.h"

/* An interrupt's doings are its own, not those of the task that it happened to hit. */
static struct kst_who who_is_waking(void)
{
	if (!in_hardirq() && !in_nmi() && in_serving_softirq())
		return (struct kst_who){ .comm.text = "[softirq]" };
	/* An idle task wakes others only by running the calls that an IPI would have. */
	if (!in_task() || !current->pid)
		return (struct kst_who){ .comm.text = "[irq]" };
	return kst_who_is(kst_thread_of(current), current);
}

/*
 * Runs in the waker, under @task's pi_lock, and may come before @task has left
 * its CPU. So it changes no bucket; sched_wakeup follows and does.
 */
static void on_waking(void *data, struct task_struct *task)
{
	struct kst_thread *thread = kst_thread_of(task);

	if (thread)
		thread->waker = who_is_waking();
}

static struct kst_hook wake_hooks[] = {
	KST_HOOK(sched_waking, on_waking),
};

static struct kst_hooks hooks = KST_HOOKS(wake_hooks, false);

int kst_wakers_start(void)
{
	return kst_hooks_attach(&hooks);
}

static void forget_waker(struct kst_thread *thread, struct task_struct *task, void *data)
{
	thread->waker = KST_NOBODY;
}

void kst_wakers_stop(void)
{
	kst_hooks_detach(&hooks);
	tracepoint_synchronize_unregister();
	kst_for_each_thread(forget_waker, NULL);
}
