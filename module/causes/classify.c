// SPDX-License-Identifier: GPL-2.0
/* Works out a thread's bucket from its task. Any context, unless it says otherwise. */
#include "classify.h"
#include "kstack/stacks.h"
#include "lockinfo.h"

/* After a signal, a timed wait resumes through a function that is known only by name. */
bool kst_restarts_futex(struct task_struct *task)
{
	char name[24];

	kst_name_at((unsigned long)READ_ONCE(task->restart_block.fn), name, sizeof(name));
	return !strcmp(name, "futex_wait_restart");
}

/* When the reserves run out, an allocation waits for kswapd before its reclaim is reported. */
bool kst_is_throttled(const struct kst_walk *walk)
{
	char name[32];

	if (!walk->depth)
		return false;
	kst_name_at(walk->frames[kst_walk_caller_index(walk)] - 1, name, sizeof(name));
	return str_has_prefix(name, "throttle_direct_reclaim") ||
	       str_has_prefix(name, "try_to_free_pages");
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
		struct kst_stack_ref ref = kst_walk_store(walk);

		if (cmpxchg(&thread->stack, KST_STACK_LOST, ref.id) == KST_STACK_LOST)
			WRITE_ONCE(thread->wchan, ref.caller);
	}

	if (kst_task_runnable(task) || state & TASK_NEW)
		return KST_RUNQ;
	if (kst_lock_type_in(walk) != KST_NO_LOCK)
		return KST_LOCK;
	if (kst_reclaims_directly(task) || (kst_may_be_throttled(task) && kst_is_throttled(walk)))
		return KST_RECLAIM;
	return kst_classify(task, state,
			    kst_walk_marks(walk) |
				    (kst_task_surely_faults(task) ? KST_MARK_FAULT : 0),
			    kst_syscall(task));
}
