// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/signal.h>

#include "compat/sched.h"
#include "contention.h"
#include "hindsight.h"
#include "kstack/memo.h"
#include "senders.h"
#include "ustack/stream.h"
#include "ustack/user.h"
#include "wakers.h"

/* On PREEMPT_RT a softirq's locks are its thread's, and so is all that a thread for softirqs does. */
static bool is_own_doing(const struct task_struct *woken)
{
	return in_task() ||
	       (kst_in_thread() && (kst_task_lends_priority(woken) || kst_is_irq_thread(current)));
}

/* The name of the interrupt that is waking @task, or NULL if the current thread is. */
const struct kst_who *kst_interrupt_waking(const struct task_struct *task)
{
	static const struct kst_who softirq = { .comm.text = "[softirq]" };
	static const struct kst_who irq = { .comm.text = "[irq]" };

	if (!is_own_doing(task))
		return in_hardirq() || in_nmi() ? &irq : &softirq;
	/* An interrupt hands its softirqs over when it already counts as ended. */
	if (unlikely(task->flags & PF_KTHREAD) && !kst_task_lends_priority(task) &&
	    (str_has_prefix(task->comm, "ksoftirqd/") || str_has_prefix(task->comm, "ktimers/")))
		return &softirq;
	/* An idle task wakes others only by running the calls that an IPI would have. */
	return current->pid ? NULL : &irq;
}

static enum kst_ending ending_of(const struct kst_thread *thread, struct task_struct *task)
{
	u32 why = kst_mark_why(thread, READ_ONCE(thread->mark));
	bool exits = current->flags & PF_EXITING;
	enum kst_ending sent = kst_active(KST_INTERRUPTS) ? kst_interrupt_ending() :
							    KST_ENDED_BY_INTERRUPT;

	if (kst_interrupt_waking(task))
		return sent;
	if (kst_is_irq_thread(current) && !READ_ONCE(thread->lock))
		return sent == KST_ENDED_BY_INTERRUPT ? KST_ENDED_BY_IRQ_THREAD : sent;
	if (current->flags & PF_KTHREAD)
		return task_sigpending(task) ? KST_ENDED_BY_NOBODY : KST_ENDED_BY_KTHREAD;
	if (!task_sigpending(task) || why == KST_FOR_CHILD)
		return exits ? KST_ENDED_BY_EXIT : KST_ENDED_BY_THREAD;
	/* A child that ends sends a signal, and that is what a shell or make may be waiting for. */
	if (exits && !kst_is_stall(kst_thread_bucket(thread), why) &&
	    rcu_access_pointer(current->real_parent) == task)
		return KST_ENDED_BY_EXIT;
	return KST_ENDED_BY_NOBODY;
}

/* For any wakeup but a plain one by a thread of a program. Waker. */
static noinline void note_odd_ender(struct kst_thread *thread, struct task_struct *task)
{
	enum kst_ending ending = ending_of(thread, task);
	bool was_sent = ending == KST_ENDED_BY_THREAD && !in_task() && !READ_ONCE(thread->lock);

	WRITE_ONCE(thread->ender, was_sent ? this_cpu_read(kst_sender.pid) : current->pid);
	WRITE_ONCE(thread->ending, ending);
	if (ending != KST_ENDED_BY_THREAD && ending != KST_ENDED_BY_EXIT)
		return;
	WRITE_ONCE(thread->by_thread, true);
	if (READ_ONCE(thread->watched) && in_task())
		kst_hindsight_waking(thread, task);
}

static void forget_stacks(struct kst_thread *thread, struct task_struct *task, void *data)
{
	thread->waker_stack = KST_STACK_LOST;
	thread->waker_user = KST_USER_NONE;
}

static __always_inline void note_culprit(struct kst_thread *thread, struct task_struct *task,
					 bool by_interrupt, unsigned long features,
					 const unsigned long *here)
{
	if (features & BIT(KST_BLAME) && READ_ONCE(thread->row)) {
		if (likely(!by_interrupt && in_task()))
			thread->waker_stack = kst_stack_here(here, thread->waker_stack).id;
		else if (by_interrupt)
			thread->waker_stack = kst_handler_here(here, thread->waker_stack);
		else
			thread->waker_stack = kst_walk_store(kst_walk_here(here)).id;
		thread->waker_user = features & BIT(KST_USER) && !by_interrupt ? kst_user_here() :
										 KST_USER_NONE;
		if (kst_streaming())
			kst_stream_waker(thread);
	} else {
		forget_stacks(thread, NULL, NULL);
	}
	if (READ_ONCE(thread->lock) && features & BIT(KST_LOCKS))
		kst_contention_woken(thread, task);
}

static __always_inline void note_waker(struct kst_thread *thread, struct task_struct *task,
				       unsigned long features, const unsigned long *here)
{
	const struct kst_thread *waker = __this_cpu_read(kst_running);
	const struct kst_who *irq = NULL;

	if (likely(in_task() && waker && !(task->flags & PF_KTHREAD))) {
		thread->waker = waker->who;
	} else {
		irq = kst_interrupt_waking(task);
		thread->waker = irq ? *irq : kst_who_is(kst_current(), current);
	}
	if (features & (BIT(KST_BLAME) | BIT(KST_LOCKS)))
		note_culprit(thread, task, irq, features, here);
}

static __always_inline void note_ender(struct kst_thread *thread, struct task_struct *task)
{
	if (unlikely(!in_task()) || unlikely(current->flags & (PF_KTHREAD | PF_EXITING)) ||
	    unlikely(task_sigpending(task))) {
		note_odd_ender(thread, task);
		return;
	}
	WRITE_ONCE(thread->ender, current->pid);
	WRITE_ONCE(thread->ending, KST_ENDED_BY_THREAD);
	WRITE_ONCE(thread->by_thread, true);
	if (unlikely(READ_ONCE(thread->watched)))
		kst_hindsight_waking(thread, task);
}

/* See kst_waking(). */
void kst_note_wakeup(struct kst_thread *thread, struct task_struct *task, const unsigned long *here)
{
	unsigned long features = smp_load_acquire(&kst_features); /* as in kst_active() */

	if (features & BIT(KST_WAKERS))
		note_waker(thread, task, features, here);
	if (features & BIT(KST_REASONS))
		note_ender(thread, task);
}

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
