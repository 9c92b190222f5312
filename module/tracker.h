/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_TRACKER_H
#define KSTALL_TRACKER_H

#include <linux/sched.h>

#include "kstall.h"

/* tracker.c */
u32 kst_tracker_size(void);
int kst_tracker_start(void);
void kst_tracker_settle(void);
void kst_tracker_forget_stacks(void);
void kst_tracker_stop(void);
struct kst_thread *kst_track(struct task_struct *task, const struct kst_thread *parent,
			     enum kst_bucket bucket);
void kst_untrack(struct kst_thread *thread, struct task_struct *task);

/* Called under rcu_read_lock(), which keeps @task from being freed. */
typedef void kst_visit_fn(struct kst_thread *thread, struct task_struct *task, void *data);
void kst_visit_threads(kst_visit_fn *visit, void *data);

/* Spares a lookup: the thread that the last switch put on this CPU, or NULL if not known. */
DECLARE_PER_CPU(struct kst_thread *, kst_running);

/* NULL for an idle task, and for a thread that found no room. Probes. */
static __always_inline struct kst_thread *kst_thread_of(const struct task_struct *task)
{
	return task->pid ? kst_threads_find(&kst.threads, task) : NULL;
}

static inline bool kst_wants_stack(const struct kst_thread *thread)
{
	return kst_active(READ_ONCE(thread->selected) ? KST_STACKS : KST_EVERY_STACK);
}

/* An array with an element for each slot of the thread table, or NULL after kst_fail(). */
void *kst_alloc_per_thread(size_t size);

static inline u32 kst_slot_of(const struct kst_thread *thread)
{
	return thread - kst.threads.slots;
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

/* janitor.c */
void kst_janitor_note_fork(const struct task_struct *task);
void kst_janitor_note_death(void);
void kst_janitor_note_migration(void);
void kst_janitor_exit(void);

#endif
