/* SPDX-License-Identifier: GPL-2.0 */
/* Notes when a thread is woken, by whom, and from where. */
#ifndef KSTALL_ACCOUNT_WAKERS_H
#define KSTALL_ACCOUNT_WAKERS_H

#include "base/active.h"
#include "base/clock.h"
#include "threads/table.h"

const struct kst_who *kst_interrupt_waking(const struct task_struct *task);
void kst_note_wakeup(struct kst_thread *thread, struct task_struct *task,
		     const unsigned long *here);
void kst_forget_waker(struct kst_thread *thread);

/* Walker. */
void kst_wakers_forget_stacks(void);
void kst_wakers_stop(void);

/*
 * Runs in the waker, under @task's pi_lock, and may come before @task has left
 * its CPU. So it changes no bucket. sched_wakeup follows and does, as of now:
 * it can be long in coming, if it is left to a CPU that is asleep or masked.
 */
static __always_inline void kst_waking(struct task_struct *task, const unsigned long *here)
{
	struct kst_thread *thread = kst_threads_find(&kst_threads, task);

	if (unlikely(!thread))
		return;
	if (READ_ONCE(kst_features) & (BIT(KST_WAKERS) | BIT(KST_REASONS)))
		kst_note_wakeup(thread, task, here);
	WRITE_ONCE(thread->woken, kst_now());
}

#endif
