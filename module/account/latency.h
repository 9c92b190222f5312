/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Explains a real-time thread's latency: the end of its sleep, from when its timer was due, and its
 * wait for a CPU that it should have had at once. Probes.
 */
#ifndef KSTALL_ACCOUNT_LATENCY_H
#define KSTALL_ACCOUNT_LATENCY_H

#include <linux/sched/prio.h>

#include "base/active.h"
#include "core/thread.h"

struct hrtimer;

static inline bool kst_has_latency(const struct task_struct *task)
{
	return task->prio < MAX_RT_PRIO && kst_active(KST_REASONS) && kst_active(KST_INTERRUPTS);
}

/* While KST_INTERRUPTS is active: a timer is about to run, and a long interrupt has ended. */
void kst_latency_timer(const struct hrtimer *timer);
void kst_latency_interrupt(u32 why, u64 ns);

/* These are for a thread that kst_has_latency(), in its owner, just before its wait ends. */
void kst_latency_woken(struct kst_thread *thread, struct task_struct *task, u64 now);
/* Returns the kst_why() that took most of the wait for the CPU, or 0. */
u32 kst_latency_runs(struct kst_thread *thread, struct task_struct *task, u64 now,
		     const unsigned long *here);
/* When the timer was due that has made it runnable, or 0. */
u64 kst_latency_due(const struct kst_thread *thread, const struct task_struct *task);

/* Walker. */
void kst_latency_start(void);

#endif
