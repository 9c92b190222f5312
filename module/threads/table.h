/* SPDX-License-Identifier: GPL-2.0 */
/* The table of live threads: finding one, and visiting them all. */
#ifndef KSTALL_THREADS_TABLE_H
#define KSTALL_THREADS_TABLE_H

#include <linux/sched.h>

#include "base/context.h"
#include "base/memory.h"
#include "core/slots.h"

/* Valid while KST_LEDGER is active. */
extern struct kst_threads kst_threads;

/* Enough for the forks that come while the janitor gets going. */
#define KST_SPARE_SLOTS (KST_CHUNK_SLOTS / kst_shrinkage())

static inline bool kst_threads_run_short(void)
{
	return atomic_read(&kst_threads.nr_free) < (int)KST_SPARE_SLOTS;
}

/* Walker. */
int kst_threads_start(void);
void kst_threads_make_room(void);
void kst_threads_stop(void);

/* Brackets what a kworker does for kstall, so that the timeline does not blame the kworker. */
void kst_set_chore(enum kst_chore chore);

/* Called under rcu_read_lock(), which keeps @task from being freed. */
typedef void kst_visit_fn(struct kst_thread *thread, struct task_struct *task, void *data);
void kst_visit_threads(kst_visit_fn *visit, void *data);
/* Outside RCU, so @visit may sleep. It has a reference to @task, which may die meanwhile. */
void kst_visit_tasks(kst_visit_fn *visit, void *data);

/* Spares a lookup: the thread that the last switch put on this CPU, or NULL if not known. */
DECLARE_PER_CPU(struct kst_thread *, kst_running);

/* NULL for an idle task, and for a thread that found no room. Probes. */
static __always_inline struct kst_thread *kst_thread_of(const struct task_struct *task)
{
	return task->pid ? kst_threads_find(&kst_threads, task) : NULL;
}

/* More state for each thread, while some feature wants it. A slot's next thread inherits it. */
struct kst_extra {
	size_t size;
	struct list_head node;
	void *chunks[KST_MAX_CHUNKS];
};

/* Walker. It starts as zeroes. */
int kst_extra_start(struct kst_extra *extra, size_t size);
void kst_extra_clear(struct kst_extra *extra);
void kst_extra_stop(struct kst_extra *extra);

static inline void *kst_extra_of(const struct kst_extra *extra, const struct kst_thread *thread)
{
	return extra->chunks[thread->slot / KST_CHUNK_SLOTS] +
	       thread->slot % KST_CHUNK_SLOTS * extra->size;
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
	if (!kst_in_thread())
		return NULL;
	return __this_cpu_read(kst_running) ?: kst_thread_of(current);
}

#endif
