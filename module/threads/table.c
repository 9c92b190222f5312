// SPDX-License-Identifier: GPL-2.0
/* The table of live threads, which grows with their number. Walker. */
#include <linux/sched/task.h>

#include "base/config.h"
#include "base/context.h"
#include "base/error.h"
#include "table.h"

/* The index can't grow. This many homes take about 140,000 threads. */
#define MIN_HOMES (192 * 1024ul)

struct kst_threads kst_threads __read_mostly;
DEFINE_PER_CPU(struct kst_thread *, kst_running);

static LIST_HEAD(extras);

void kst_visit_threads(kst_visit_fn *visit, void *data)
{
	lockdep_assert_held(&kst_mutex);

	for (u32 slot = 0; slot < kst_threads.nr_slots; slot++) {
		struct kst_thread *thread = kst_threads_slot(&kst_threads, slot);
		struct task_struct *task;

		kst_relax(slot);
		if (READ_ONCE(thread->key) == KST_KEY_FREE)
			continue;
		/* A task is buried at its last switch, and freed a grace period after that. */
		rcu_read_lock();
		task = kst_thread_task(thread);
		if (task)
			visit(thread, task, data);
		rcu_read_unlock();
	}
}

struct visitor {
	kst_visit_fn *visit;
	void *data;
};

static void visit_outside_rcu(struct kst_thread *thread, struct task_struct *task, void *data)
{
	const struct visitor *visitor = data;

	get_task_struct(task);
	rcu_read_unlock();
	visitor->visit(thread, task, visitor->data);
	put_task_struct(task);
	rcu_read_lock();
}

void kst_visit_tasks(kst_visit_fn *visit, void *data)
{
	kst_visit_threads(visit_outside_rcu, &(struct visitor){ visit, data });
}

static int extend(struct kst_extra *extra, u32 nr_slots)
{
	for (u32 chunk = 0; chunk < nr_slots / KST_CHUNK_SLOTS; chunk++) {
		if (!extra->chunks[chunk])
			extra->chunks[chunk] = kst_alloc(KST_CHUNK_SLOTS, extra->size);
		if (!extra->chunks[chunk])
			return -ENOMEM;
	}
	return 0;
}

int kst_extra_start(struct kst_extra *extra, size_t size)
{
	extra->size = size;
	list_add(&extra->node, &extras);
	if (!extend(extra, kst_threads.nr_slots))
		return 0;
	kst_extra_stop(extra);
	return kst_fail(-ENOMEM, "no memory for the threads' state: lower max_threads");
}

void kst_extra_clear(struct kst_extra *extra)
{
	for (u32 chunk = 0; chunk < KST_MAX_CHUNKS && extra->chunks[chunk]; chunk++)
		memset(extra->chunks[chunk], 0, KST_CHUNK_SLOTS * extra->size);
}

void kst_extra_stop(struct kst_extra *extra)
{
	list_del(&extra->node);
	for (u32 chunk = 0; chunk < KST_MAX_CHUNKS; chunk++)
		kst_free(xchg(&extra->chunks[chunk], NULL));
}

/* A slot has all of its extras before any probe can take it. */
static int grow(void)
{
	struct kst_extra *extra;

	if (kst_threads.nr_slots == KST_MAX_CHUNKS * KST_CHUNK_SLOTS)
		return -ENOMEM;
	list_for_each_entry(extra, &extras, node)
		if (extend(extra, kst_threads.nr_slots + KST_CHUNK_SLOTS))
			return -ENOMEM;
	return kst_threads_grow(&kst_threads);
}

/* Without memory it makes none, and the threads that then find no slot are counted. */
void kst_threads_make_room(void)
{
	if (kst_threads_run_short() && !grow() && kst_threads_run_short())
		grow();
}

/* Process context, while KST_LEDGER is active. */
void kst_set_chore(enum kst_chore chore)
{
	struct kst_thread *thread;

	preempt_disable();
	thread = kst_current();
	if (thread)
		WRITE_ONCE(thread->chore, chore);
	preempt_enable();
}

int kst_threads_start(void)
{
	/* Events need every thread, however few rows a window is to have. */
	u32 count = max_t(u32, kst_config.max_threads, KST_DEFAULT_THREADS / kst_shrinkage());
	int err = kst_threads_init(&kst_threads, max(MIN_HOMES / kst_shrinkage(), count * 3ul / 2));

	/* Most rows are for threads that have exited, and those need no slot. */
	while (!err && kst_threads.nr_slots < max(count / 3, 2 * KST_SPARE_SLOTS))
		err = grow();
	if (!err)
		return 0;
	kst_threads_stop();
	return kst_fail(err, "no memory to follow %u threads: lower max_threads", count);
}

/* Once no probe runs any more. */
void kst_threads_stop(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(kst_running, cpu) = NULL;
	kst_threads_destroy(&kst_threads);
}
