/* SPDX-License-Identifier: GPL-2.0 */
/* Works out why a task blocks. Inline, since every context switch asks. Any context. */
#ifndef KSTALL_CAUSES_CLASSIFY_H
#define KSTALL_CAUSES_CLASSIFY_H

#include <kstall/buckets.h>

#include "compat/sched.h"
#include "core/thread.h"
#include "kstack/text.h"
#include "threads/syscall.h"

enum kst_bucket kst_inspect(struct kst_thread *thread, struct task_struct *task, bool keep_stack);
bool kst_restarts_futex(struct task_struct *task);
bool kst_is_throttled(const struct kst_walk *walk);

static inline bool kst_reclaims_directly(struct task_struct *task)
{
	return (READ_ONCE(task->reclaim_state) && !(task->flags & PF_KSWAPD)) ||
	       kst_task_compacts(task);
}

/* Whether it is worth asking kst_is_throttled(). */
static inline bool kst_may_be_throttled(const struct task_struct *task)
{
	return (task->flags & (PF_MEMALLOC | PF_KTHREAD)) == PF_MEMALLOC;
}

static __always_inline enum kst_bucket kst_interruptible_bucket(struct task_struct *task, int call)
{
	/* The cgroup freezer stops a task on its way out of whatever call it was in. */
	if (unlikely(kst_task_frozen(task)))
		return KST_SLEEP;

	switch (call) {
	case __NR_restart_syscall:
		return kst_restarts_futex(task) ? KST_FUTEX : KST_SLEEP;
	case __NR_futex:
	case KST_NR_FUTEX_WAITV:
	case KST_NR_FUTEX_WAIT:
		return KST_FUTEX;
	case __NR_io_getevents:
	case __NR_io_pgetevents:
	case __NR_io_uring_enter:
		return KST_IO;
	default:
		return KST_SLEEP;
	}
}

/* The bucket of a task that blocks in @state and @call, leaving aside what tracepoints have reported. */
static __always_inline enum kst_bucket kst_classify(struct task_struct *task, unsigned int state,
						    u32 marks, int call)
{
	if (marks)
		return marks & KST_MARK_READERS ? KST_LOCK : KST_FAULT;
	if (task->in_iowait)
		return KST_IO;
	if (state & TASK_INTERRUPTIBLE)
		return kst_interruptible_bucket(task, call);
	if (IS_ENABLED(CONFIG_PREEMPT_RT) && state & TASK_RTLOCK_WAIT)
		return KST_BLOCKED;
	return (state & TASK_IDLE) == TASK_UNINTERRUPTIBLE ? KST_BLOCKED : KST_SLEEP;
}

/* False for the common sleeps, whose stacks are known to have no marks. */
static __always_inline bool kst_stack_may_tell(struct task_struct *task, unsigned int state,
					       int call)
{
	if (!task->mm)
		return state == TASK_UNINTERRUPTIBLE && !task->in_iowait;
	return state & TASK_UNINTERRUPTIBLE || call == KST_NO_SYSCALL;
}

/*
 * What the current thread's CPU time since its last move was. @in_handler says that it is inside
 * the fault handler now. Probes.
 */
static inline enum kst_bucket kst_cpu_bucket(const struct kst_thread *thread, bool in_handler)
{
	if (likely(!thread->fault))
		return KST_CPU;
	if (thread->fault == KST_FAULT_GUP && thread->faults_before != kst_task_faults(current))
		return KST_CPU_FAULT;
	return in_handler ? KST_CPU_FAULT : KST_CPU;
}

#endif
