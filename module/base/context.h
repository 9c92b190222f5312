/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where code runs. Probes run with preemption off, which makes each an RCU reader: whatever they
 * can reach is unpublished, then drained with synchronize_rcu(), and only then freed. Everything
 * else is the walker, which runs in process context under kst_mutex.
 */
#ifndef KSTALL_BASE_CONTEXT_H
#define KSTALL_BASE_CONTEXT_H

#include <linux/mutex.h>
#include <linux/preempt.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>

/* Those that can interrupt one another on a CPU: task, softirq, hardirq and NMI. */
#define KST_NR_LEVELS 4

extern struct mutex kst_mutex;
/* Between the end of loading and the start of unloading. */
extern bool kst_ready;

/* Whether the code at hand belongs to a thread. On PREEMPT_RT softirqs do, and can sleep. */
static __always_inline bool kst_in_thread(void)
{
	return IS_ENABLED(CONFIG_PREEMPT_RT) ? !in_hardirq() && !in_nmi() : in_task();
}

/*
 * Brackets a probe that can be called with preemption on. Newer kernels leave
 * it on around tracepoints, and cgroup and task fields want plain RCU held.
 */
static inline void kst_probe_enter(void)
{
	preempt_disable_notrace();
	rcu_read_lock();
}

static inline void kst_probe_exit(void)
{
	rcu_read_unlock();
	preempt_enable_notrace();
}

#endif
