/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_COMPAT_SCHED_H
#define KSTALL_COMPAT_SCHED_H

#include <linux/sched.h>
#include <linux/version.h>

static inline bool kst_task_runnable(const struct task_struct *task)
{
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 12, 0)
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

static inline bool kst_task_frozen(const struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	return task->frozen;
#else
	return false;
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
