/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_COMPAT_SCHED_H
#define KSTALL_COMPAT_SCHED_H

#include <linux/sched.h>

struct cgroup_subsys_state;

static inline bool kst_task_runnable(const struct task_struct *task)
{
#if KST_HAS_SCHED_DELAYED
	/* A task that has blocked can stay queued until it has worked off its lag. */
	if (READ_ONCE(task->se.sched_delayed))
		return false;
#endif
#ifdef CONFIG_SCHED_PROXY_EXEC
	/* A mutex's waiter stays queued, so that the holder can run in its place. */
	if (READ_ONCE(task->blocked_on) && !task_is_running(task))
		return false;
#endif
	return READ_ONCE(task->on_rq);
}

static inline bool kst_task_on_cpu(const struct task_struct *task)
{
#ifdef CONFIG_SMP
	/* A task that is seen off its CPU has saved its registers. */
	return smp_load_acquire(&task->on_cpu);
#else
	return task == current;
#endif
}

static inline unsigned long kst_task_switches(const struct task_struct *task)
{
	return READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);
}

static inline u32 kst_task_faults(const struct task_struct *task)
{
	return task->min_flt + task->maj_flt;
}

/* If true, the task is handling a fault. If false, it may still be. */
static inline bool kst_task_surely_faults(const struct task_struct *task)
{
#ifdef CONFIG_LRU_GEN
	return task->in_lru_fault;
#else
	return false;
#endif
}

/* It waits for a lock that passes on its priority, as all sleeping locks do on PREEMPT_RT. */
static inline bool kst_task_lends_priority(const struct task_struct *task)
{
#ifdef CONFIG_RT_MUTEXES
	return READ_ONCE(task->pi_blocked_on);
#else
	return false;
#endif
}

static inline bool kst_task_frozen(const struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	return task->frozen;
#else
	return false;
#endif
}

/*
 * Whether cpu.max stops threads one by one, each on its way back to user space. Older kernels take
 * the whole cgroup off the queue.
 */
#define KST_THROTTLES_TASKS KST_HAS_TASK_THROTTLING
#define KST_MAX_CGROUP_DEPTH 32

/* For a runnable task, under its run-queue lock. */
static inline bool kst_task_throttled(const struct task_struct *task)
{
#if defined(CONFIG_CFS_BANDWIDTH) && KST_THROTTLES_TASKS
	return READ_ONCE(task->throttled);
#elif defined(CONFIG_CFS_BANDWIDTH)
	const struct sched_entity *group = task->se.parent;

	for (int depth = 0; group && depth < KST_MAX_CGROUP_DEPTH; depth++, group = group->parent)
		if (!group->on_rq)
			return true;
	return false;
#else
	return false;
#endif
}

/* The scheduler's group of the task, a private structure that starts with this one. Under RCU. */
static inline const struct cgroup_subsys_state *kst_task_group(const struct task_struct *task)
{
#ifdef CONFIG_CFS_BANDWIDTH
	return (void *)READ_ONCE(task->sched_task_group);
#else
	return NULL;
#endif
}

/* Direct compaction, as opposed to kcompactd's or one that was asked for. */
static inline bool kst_task_compacts(const struct task_struct *task)
{
#ifdef CONFIG_COMPACTION
	return READ_ONCE(task->capture_control);
#else
	return false;
#endif
}

#endif
