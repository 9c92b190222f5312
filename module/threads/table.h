/* SPDX-License-Identifier: GPL-2.0 */
/* The table of live threads: finding one, and visiting them all. */
#ifndef KSTALL_THREADS_TABLE_H
#define KSTALL_THREADS_TABLE_H

#include <linux/sched.h>

#include "core/thread.h"

/* Valid while KST_LEDGER is active. */
extern struct kst_threads kst_threads;

u32 kst_threads_wanted(void);

/* Called under rcu_read_lock(), which keeps @task from being freed. */
typedef void kst_visit_fn(struct kst_thread *thread, struct task_struct *task, void *data);
void kst_visit_threads(kst_visit_fn *visit, void *data);

/* Spares a lookup: the thread that the last switch put on this CPU, or NULL if not known. */
DECLARE_PER_CPU(struct kst_thread *, kst_running);

/* NULL for an idle task, and for a thread that found no room. Probes. */
static __always_inline struct kst_thread *kst_thread_of(const struct task_struct *task)
{
	return task->pid ? kst_threads_find(&kst_threads, task) : NULL;
}

/* An array with an element for each slot of the thread table, or NULL after kst_fail(). */
void *kst_alloc_per_thread(size_t size);

static inline u32 kst_slot_of(const struct kst_thread *thread)
{
	return thread - kst_threads.slots;
}

/* The name and id of @task, whose thread is @thread or NULL. Probes. */
static inline struct kst_who kst_who_is(const struct kst_thread *thread,
					const struct task_struct *task)
{
	if (likely(thread))
		return thread->who;
	if (!task->pid)
		return KST_IDLE;
	return (struct kst_who){ kst_name_printable(task->comm), task->pid };
}

/* The running thread, or NULL in an interrupt, whose doings are not the thread's. */
static inline struct kst_thread *kst_current(void)
{
	if (!in_task())
		return NULL;
	return __this_cpu_read(kst_running) ?: kst_thread_of(current);
}

#endif
