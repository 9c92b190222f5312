// SPDX-License-Identifier: GPL-2.0
/*
 * Counts the threads that wait for each CPU. The scheduler's own count is not
 * exported, and the one that a task leads to covers only its cgroup.
 */
#include <linux/mm.h>

#include <trace/events/sched.h>

#include "base/error.h"
#include "base/hooks.h"
#include "compat/sched.h"
#include "runqueue.h"
#include "threads/table.h"

/* Where a thread waits, unless it is FIRST_CPU plus a CPU's number. */
enum {
	UNSEEN,
	NOWHERE,
	FIRST_CPU,
};

/* For each slot of the thread table. A thread dies on a CPU, so its slot is left clean. */
static struct kst_extra queues;
static DEFINE_PER_CPU(atomic_t, lengths);

static u32 *queue_of(const struct kst_thread *thread)
{
	return kst_extra_of(&queues, thread);
}

static void resize(u32 queue, int change)
{
	if (queue >= FIRST_CPU)
		atomic_add(change, per_cpu_ptr(&lengths, queue - FIRST_CPU));
}

static void move(const struct kst_thread *thread, u32 queue)
{
	if (!thread)
		return;
	resize(xchg(queue_of(thread), queue), -1);
	resize(queue, 1);
}

static u32 queue_for(struct task_struct *task, bool waits)
{
	return waits ? FIRST_CPU + task_cpu(task) : NOWHERE;
}

/* The probes run under the task's run-queue lock or its pi_lock. */
static void on_switch(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	move(kst_thread_of(next), NOWHERE);
	move(kst_thread_of(prev), queue_for(prev, kst_task_runnable(prev)));
}

static void on_wakeup(void *data, struct task_struct *task)
{
	move(kst_thread_of(task), queue_for(task, !kst_task_on_cpu(task)));
}

static void on_migrate(void *data, struct task_struct *task, int cpu)
{
	struct kst_thread *thread = kst_thread_of(task);

	if (thread && READ_ONCE(*queue_of(thread)) >= FIRST_CPU)
		move(thread, FIRST_CPU + cpu);
}

/* Leaving a queue is seen before joining one. */
static struct kst_hook queue_hooks[] = {
	KST_HOOK(sched_switch, on_switch),
	KST_HOOK(sched_migrate_task, on_migrate),
	KST_HOOK(sched_wakeup, on_wakeup),
	KST_HOOK(sched_wakeup_new, on_wakeup),
};

static struct kst_hooks hooks = KST_HOOKS(queue_hooks, false);

/* Probes. */
u32 kst_runq_length(void)
{
	return max(atomic_read(this_cpu_ptr(&lengths)), 0);
}

int kst_runq_start(void)
{
	int cpu, err;

	if (kst_extra_start(&queues, sizeof(u32)))
		return -ENOMEM;
	for_each_possible_cpu(cpu)
		atomic_set(per_cpu_ptr(&lengths, cpu), 0);

	err = kst_hooks_attach(&hooks);
	if (err)
		kst_runq_stop();
	return err;
}

static void settle(struct kst_thread *thread, struct task_struct *task, void *data)
{
	u32 queue = queue_for(task, kst_task_runnable(task) && !kst_task_on_cpu(task));

	/* If a probe has seen the thread meanwhile, it knows better. */
	if (cmpxchg(queue_of(thread), UNSEEN, queue) == UNSEEN)
		resize(queue, 1);
}

/* Counts the threads that were waiting before the probes came. */
void kst_runq_settle(void)
{
	kst_visit_threads(settle, NULL);
}

void kst_runq_stop(void)
{
	kst_hooks_detach(&hooks);
	tracepoint_synchronize_unregister();
	kst_extra_stop(&queues);
}
