// SPDX-License-Identifier: GPL-2.0
/* Works out a thread's bucket from its task. Any context, unless it says otherwise. */
#include "classify.h"
#include "lockinfo.h"
#include "probes.h"

/* After a signal, a timed wait resumes through a function that is known only by name. */
bool kst_restarts_futex(struct task_struct *task)
{
	char name[24];

	snprintf(name, sizeof(name), "%ps", READ_ONCE(task->restart_block.fn));
	return !strcmp(name, "futex_wait_restart");
}

static bool reclaims_directly(struct task_struct *task)
{
	return (READ_ONCE(task->reclaim_state) && !(task->flags & PF_KSWAPD)) ||
	       kst_task_compacts(task);
}

/*
 * The bucket of a task whose wait began before the probes were attached; with
 * @keep_stack, its stack as well. Walker, under RCU.
 */
enum kst_bucket kst_inspect(struct kst_thread *thread, struct task_struct *task, bool keep_stack)
{
	unsigned int state = READ_ONCE(task->__state);
	struct kst_walk *walk = kst_walk_sleeper(task);

	if (!walk)
		return KST_CPU;

	if (keep_stack) {
		struct kst_site site = kst_walk_store(walk);

		if (cmpxchg(&thread->stack, KST_STACK_LOST, site.id) == KST_STACK_LOST)
			WRITE_ONCE(thread->wchan, site.caller);
	}

	if (kst_task_runnable(task) || state & TASK_NEW)
		return KST_RUNQ;
	if (kst_lock_type_in(walk) != KST_NO_LOCK)
		return KST_LOCK;
	if (reclaims_directly(task))
		return KST_RECLAIM;
	return kst_classify(task, state, kst_task_surely_faults(task) || kst_walk_marks(walk));
}

/* Books the current thread's time after a lock or reclaim flag of it has changed. Probes. */
void kst_cause_changed(struct kst_thread *thread, u64 now, const unsigned long *here)
{
	bool in_fault = thread->in_fault && kst_thread_bucket(thread) == KST_CPU &&
			(kst_task_surely_faults(current) || kst_walk_marks(kst_walk_here(here)));

	kst_ledger_update(kst_open_ledger(), thread, now, in_fault ? KST_CPU_FAULT : KST_CPU);
}
