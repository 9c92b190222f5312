/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which part of a wait for a CPU is the doing of cpu.max or of real-time bandwidth, while KST_LIMITS
 * is active. A limit stops threads that are already queued, and nothing says which. So each limit
 * has a clock on each CPU that runs while it holds, and a wait reads it at both ends.
 */
#ifndef KSTALL_CAUSES_LIMITS_H
#define KSTALL_CAUSES_LIMITS_H

#include <linux/sched/prio.h>

#include "core/thread.h"

struct cgroup_subsys_state;

/* What a limit took of a thread's stay on one queue. */
struct kst_hold {
	u64 ns;
	u64 until;
	u32 why;
	bool in_one_piece;
};

/* MAX_RT_PRIO, and above every priority once cpu.max may hold. */
extern int kst_limited_below;
/* The functions that report it could not be probed. Walker. */
extern bool kst_quota_hidden;

/* False for nearly all tasks, and then none of the functions below has anything to do. */
static __always_inline bool kst_may_be_limited(const struct task_struct *task)
{
	return unlikely(task->prio < READ_ONCE(kst_limited_below));
}

/* Under the lock of the run queue @rq. */
void kst_quota_holds(const struct cgroup_subsys_state *group, const void *rq, bool holds);
void kst_limits_switch(struct task_struct *prev, struct task_struct *next, u64 now);

/* The owner, or the walker under RCU. */
void kst_limits_queued(const struct kst_thread *thread, struct task_struct *task, int cpu, u64 now);
struct kst_hold kst_limits_held(const struct kst_thread *thread, struct task_struct *task,
				u64 since, u64 now);
u64 kst_limits_claim(const struct kst_thread *thread, struct kst_hold hold);
u32 kst_limits_why(const struct kst_thread *thread, struct task_struct *task, u64 length, u64 now);

/* Walker. */
int kst_limits_start(void);
void kst_limits_stop(void);

#endif
