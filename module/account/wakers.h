/* SPDX-License-Identifier: GPL-2.0 */
/* Notes when a thread is woken, by whom, and from where. */
#ifndef KSTALL_ACCOUNT_WAKERS_H
#define KSTALL_ACCOUNT_WAKERS_H

#include <linux/sched/signal.h>

#include "base/active.h"
#include "base/clock.h"
#include "hindsight.h"
#include "senders.h"
#include "threads/table.h"

const struct kst_who *kst_interrupt_waking(const struct task_struct *task);
void kst_note_culprit(struct kst_thread *thread, struct task_struct *task, bool by_interrupt,
		      const unsigned long *here);
void kst_note_odd_ender(struct kst_thread *thread, struct task_struct *task);
void kst_forget_waker(struct kst_thread *thread);

/* Walker. */
void kst_wakers_forget_stacks(void);
void kst_wakers_stop(void);

static __always_inline void note_waker(struct kst_thread *thread, struct task_struct *task,
				       const unsigned long *here)
{
	const struct kst_thread *waker = __this_cpu_read(kst_running);
	const struct kst_who *irq = NULL;

	if (likely(in_task() && waker && !(task->flags & PF_KTHREAD))) {
		thread->waker = waker->who;
	} else {
		irq = kst_interrupt_waking(task);
		thread->waker = irq ? *irq : kst_who_is(kst_current(), current);
	}
	if (unlikely(READ_ONCE(kst_features) & (BIT(KST_BLAME) | BIT(KST_LOCKS))))
		kst_note_culprit(thread, task, irq, here);
}

static __always_inline void note_ender(struct kst_thread *thread, struct task_struct *task)
{
	if (unlikely(!in_task()) || unlikely(current->flags & (PF_KTHREAD | PF_EXITING)) ||
	    unlikely(task_sigpending(task))) {
		kst_note_odd_ender(thread, task);
		return;
	}
	WRITE_ONCE(thread->ender, current->pid);
	WRITE_ONCE(thread->ending, KST_ENDED_BY_THREAD);
	WRITE_ONCE(thread->by_thread, true);
	if (unlikely(READ_ONCE(thread->watched)))
		kst_hindsight_waking(thread, task);
}

/*
 * Runs in the waker, under @task's pi_lock, and may come before @task has left
 * its CPU. So it changes no bucket. sched_wakeup follows and does, as of now:
 * it can be long in coming, if it is left to a CPU that is asleep or masked.
 */
static __always_inline void kst_waking(struct task_struct *task, const unsigned long *here)
{
	struct kst_thread *thread = kst_thread_of(task);
	unsigned long features;

	if (unlikely(!thread))
		return;
	features = smp_load_acquire(&kst_features); /* as in kst_active() */
	if (features & BIT(KST_WAKERS))
		note_waker(thread, task, here);
	if (features & BIT(KST_REASONS))
		note_ender(thread, task);
	WRITE_ONCE(thread->woken, kst_now());
}

#endif
