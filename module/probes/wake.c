// SPDX-License-Identifier: GPL-2.0
/* Notes when a thread is woken, by whom, and from where. */
#include <linux/mm.h>

#include <trace/events/sched.h>

#include "contention.h"
#include "probes.h"

/* The name of the interrupt that is waking @task, or NULL if the current thread is. */
static const struct kst_who *interrupt_waking(const struct task_struct *task)
{
	static const struct kst_who softirq = { .comm.text = "[softirq]" };
	static const struct kst_who irq = { .comm.text = "[irq]" };

	if (!in_task())
		return in_hardirq() || in_nmi() ? &irq : &softirq;
	/* An interrupt hands its softirqs over when it already counts as ended. */
	if (unlikely(task->flags & PF_KTHREAD) && str_has_prefix(task->comm, "ksoftirqd/"))
		return &softirq;
	/* An idle task wakes others only by running the calls that an IPI would have. */
	return current->pid ? NULL : &irq;
}

static void forget_stacks(struct kst_thread *thread, struct task_struct *task, void *data)
{
	thread->waker_stack = KST_STACK_LOST;
	thread->waker_user = KST_USER_NONE;
}

static noinline void note_culprit(struct kst_thread *thread, bool by_interrupt,
				  const unsigned long *here)
{
	if (kst_active(KST_BLAME) && READ_ONCE(thread->row)) {
		const struct kst_walk *walk = by_interrupt ? kst_walk_handler(here) :
							     kst_walk_here(here);

		thread->waker_stack = walk->depth ? kst_walk_store(walk).id : KST_STACK_LOST;
		thread->waker_user = kst_active(KST_USER) && !by_interrupt ? kst_user_here() :
									     KST_USER_NONE;
		if (kst_streaming())
			kst_stream_waker(thread);
	} else {
		forget_stacks(thread, NULL, NULL);
	}
	if (READ_ONCE(thread->lock) && kst_active(KST_LOCKS))
		kst_contention_woken(thread);
}

static __always_inline void note_waker(struct kst_thread *thread, const struct task_struct *task,
				       const unsigned long *here)
{
	const struct kst_thread *waker = __this_cpu_read(kst_running);
	const struct kst_who *irq = NULL;

	if (likely(in_task() && waker && !(task->flags & PF_KTHREAD))) {
		thread->waker = waker->who;
	} else {
		irq = interrupt_waking(task);
		thread->waker = irq ? *irq : kst_who_is(kst_current(), current);
	}
	if (unlikely(READ_ONCE(kst.active) & (BIT(KST_BLAME) | BIT(KST_LOCKS))))
		note_culprit(thread, irq, here);
}

/*
 * Runs in the waker, under @task's pi_lock, and may come before @task has left
 * its CPU. So it changes no bucket. sched_wakeup follows and does, as of now:
 * it can be long in coming, if it is left to a CPU that is asleep or masked.
 */
static void on_waking(void *data, struct task_struct *task)
{
	struct kst_thread *thread = kst_thread_of(task);

	if (unlikely(!thread))
		return;
	if (kst_active(KST_WAKERS))
		note_waker(thread, task, KST_HERE);
	WRITE_ONCE(thread->woken, kst_now());
}

static struct kst_hook wake_hooks[] = {
	KST_HOOK(sched_waking, on_waking),
};

struct kst_hooks kst_wake_hooks = KST_HOOKS(wake_hooks, false);

/* For a wakeup that was not seen, such as one from a CPU on its way offline. Owner. */
void kst_forget_waker(struct kst_thread *thread)
{
	thread->waker = KST_NOBODY;
	forget_stacks(thread, NULL, NULL);
}

/* Their ids would mean other stacks in the next window. */
void kst_wakers_forget_stacks(void)
{
	kst_visit_threads(forget_stacks, NULL);
}

static void forget_waker(struct kst_thread *thread, struct task_struct *task, void *data)
{
	kst_forget_waker(thread);
}

void kst_wakers_stop(void)
{
	kst_visit_threads(forget_waker, NULL);
}
