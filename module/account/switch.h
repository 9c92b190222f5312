/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a context switch and a wakeup mean for the threads' accounts. It is all inline, since a call
 * would show in the cost of every switch.
 */
#ifndef KSTALL_ACCOUNT_SWITCH_H
#define KSTALL_ACCOUNT_SWITCH_H

#include <linux/mm.h>

#include "alarms.h"
#include "blame.h"
#include "causes/blocked.h"
#include "causes/classify.h"
#include "causes/limits.h"
#include "contention.h"
#include "episodes.h"
#include "events/events.h"
#include "hindsight.h"
#include "kstack/memo.h"
#include "latency.h"
#include "preemptors.h"
#include "softirqs.h"
#include "threads/selection.h"
#include "tracking.h"
#include "ustack/stream.h"
#include "ustack/user.h"
#include "usual.h"
#include "wakers.h"

/* Ends @thread's stay on its CPU. */
static __always_inline void end_slice(struct kst_thread *thread, struct task_struct *task,
				      struct kst_step step, const unsigned long *here)
{
	enum kst_bucket bucket = step.next;
	u64 now = step.now;
	struct kst_interval slice = kst_ledger_turn(kst_open_ledger(), thread, step);

	if (unlikely(bucket == KST_LOCK) && kst_active(KST_LOCKS)) {
		if (thread->lock)
			kst_contention_sleeps(thread, now);
		else
			kst_contention_awaits_readers(thread, now, here);
	}
	if (trace_slice_enabled() && kst_is_whole(slice.partial))
		trace_slice(thread, task, slice.ns, bucket == KST_PREEMPTED);
	if (trace_slice_cut_enabled() && slice.partial)
		trace_slice_cut(KST_BEGAN_BEFORE, thread, task, slice.ns, bucket == KST_PREEMPTED);
}

static __always_inline void switch_out(struct kst_thread *thread, struct task_struct *task,
				       unsigned int state, u64 now, const unsigned long *here,
				       bool causes)
{
	u32 marks = kst_task_surely_faults(task) ? KST_MARK_FAULT : 0;
	bool runnable = kst_task_runnable(task);
	bool dead = state & TASK_DEAD;
	u32 user = KST_USER_NONE;
	int call = runnable ? KST_NO_SYSCALL : kst_syscall(task);
	enum kst_bucket bucket, cpu_as;
	u32 why = 0;

	/* Its stack is walked now, while return hooks can be seen through, not at the wakeup. */
	if (kst_wants_stack(thread) && !dead) {
		struct kst_stack_ref ref = kst_stack_here(here, thread->stack);

		WRITE_ONCE(thread->stack, ref.id);
		WRITE_ONCE(thread->wchan, ref.caller);
		marks |= ref.marks;
		if (kst_active(KST_USER) && READ_ONCE(thread->selected))
			user = kst_user_here();
	} else {
		WRITE_ONCE(thread->stack, KST_STACK_LOST);
		if (!marks &&
		    (thread->fault || (!runnable && kst_stack_may_tell(task, state, call))))
			marks = kst_walk_marks(kst_walk_here(here));
	}
	WRITE_ONCE(thread->user, user);

	if (unlikely(dead))
		bucket = KST_UNKNOWN;
	else if (runnable)
		bucket = KST_PREEMPTED;
	else
		bucket = kst_blocked_bucket(thread, kst_classify(task, state, marks, call));
	cpu_as = kst_cpu_bucket(thread, marks & KST_MARK_FAULT);

	/* The allocator sets this flag around reclaim, but so do others. */
	if (unlikely(task->flags & PF_MEMALLOC) && !thread->reclaim_depth) {
		bool blocks = kst_is_blocked(bucket) && bucket != KST_LOCK;

		if (kst_reclaims_directly(task)) {
			/* The episode began before the hooks were attached. */
			cpu_as = KST_CPU_RECLAIM;
			bucket = blocks ? KST_RECLAIM : bucket;
		} else if (blocks && kst_may_be_throttled(task) &&
			   kst_is_throttled(kst_walk_here(here))) {
			bucket = KST_RECLAIM;
			kst_reclaim_throttled(thread, now);
		}
	}

	if (causes && !runnable && likely(!dead) && likely(kst_active(KST_REASONS))) {
		WRITE_ONCE(thread->wait_flags, 0);
		why = kst_why_blocks(thread, task, bucket, call, state, here);
	}
	end_slice(thread, task,
		  (struct kst_step){ now, bucket, cpu_as, why, !causes, .trace = kst_trace_run,
				     task },
		  here);
	if (causes && runnable && kst_may_be_limited(task))
		kst_limits_queued(thread, task, task_cpu(task), thread->since);
	if (unlikely(dead))
		kst_untrack(thread, task);
}

/* Ends @thread's wait. Unless it @runs next, it is queued. */
static __always_inline struct kst_interval end_wait(struct kst_thread *thread,
						    struct task_struct *task, u64 now, bool runs,
						    const struct kst_run *last,
						    const unsigned long *here, bool causes)
{
	enum kst_bucket next = runs ? kst_running_bucket(thread) : KST_RUNQ;
	struct kst_step step = { now, next, KST_AS_MARKED, .is_bare = !causes, .task = task };
	struct kst_ledger *ledger = kst_open_ledger();
	struct kst_interval wait;
	u64 due = 0;
	u32 why = 0;

	if (causes && !runs) {
		why = unlikely(thread->watched) && kst_active(KST_REASONS) ?
			      kst_hindsight_blocked(thread, task, now) :
			      kst_mark_why(thread, READ_ONCE(thread->mark));
		if (kst_may_be_limited(task) && kst_has_latency(task))
			kst_latency_woken(thread, task, now);
	} else if (causes && kst_may_be_limited(task)) {
		kst_hindsight_queued(thread, task, now);
		why = kst_limits_why(thread, task, kst_wait_length(thread, now), now);
		if (kst_has_latency(task)) {
			due = kst_latency_due(thread, task);
			why = why ?: kst_latency_runs(thread, task, now, here);
		}
	}
	if (causes && runs)
		step.why = kst_running_why(thread);
	step.trace = runs ? kst_trace_queued : kst_trace_blocked;
	wait = kst_ledger_turn(ledger, thread, step);
	wait.why = why;
	if (runs && unlikely(wait.bucket > KST_PREEMPTED))
		kst_forget_waker(thread);
	if (ledger && (causes || kst_active(KST_STACKS))) {
		kst_blame_ended(ledger, thread, task, wait, runs, last, causes);
		if (kst_streaming() && kst_is_waiting(wait.bucket))
			kst_stream_wait(thread, task, wait.bucket, wait.ns, runs);
	}
	if (causes && unlikely((unlikely(due) ? now - due : wait.ns) >= READ_ONCE(kst_alarm_ns)) &&
	    kst_is_waiting(wait.bucket))
		kst_alarm_ended(thread,
				(struct kst_ended){ wait.bucket, kst_what(why, thread->futex),
						    thread->since - wait.ns, thread->since, due });
	if (trace_offcpu_enabled() && kst_is_whole(wait.partial) && kst_is_waiting(wait.bucket))
		trace_offcpu(thread, task, wait.ns, wait.bucket, why);
	if (trace_offcpu_cut_enabled() && wait.partial && kst_is_waiting(wait.bucket))
		trace_offcpu_cut(KST_BEGAN_BEFORE, thread, task, wait.ns, wait.bucket, why);
	return wait;
}

static __always_inline void switch_in(struct kst_thread *thread, struct task_struct *task, u64 now,
				      const struct kst_thread *prev, const struct kst_run *last,
				      const unsigned long *here, bool causes)
{
	struct kst_interval wait = end_wait(thread, task, now, true, last, here, causes);

	if (trace_runq_enabled() && kst_is_whole(wait.partial) && kst_is_queued(wait.bucket)) {
		struct kst_who before = kst_who_is(prev, current);

		trace_runq(thread, task, wait.ns, wait.bucket == KST_PREEMPTED, &before, wait.why);
	}
	if (trace_runq_cut_enabled() && wait.partial && kst_is_queued(wait.bucket)) {
		struct kst_who before = kst_who_is(prev, current);

		trace_runq_cut(KST_BEGAN_BEFORE, thread, task, wait.ns,
			       wait.bucket == KST_PREEMPTED, &before, wait.why);
	}
}

/* Under this CPU's run-queue lock. */
static __always_inline void kst_switch(struct task_struct *prev, struct task_struct *next,
				       unsigned int prev_state, const unsigned long *here,
				       bool causes)
{
	struct kst_thread *out = __this_cpu_read(kst_running);
	struct kst_thread *in = kst_thread_of(next);
	const struct kst_run *last = NULL;
	u64 now;

	if (unlikely(!out) && prev->pid)
		out = kst_find_or_adopt(prev, prev_state & TASK_DEAD);
	if (unlikely(!in) && next->pid)
		in = kst_find_or_adopt(next, false);
	__this_cpu_write(kst_running, in);
	now = kst_now();

	if (IS_ENABLED(CONFIG_PREEMPT_RT) && ((out && out->softirq) || (in && in->softirq)))
		kst_softirqs_switch(out, in);
	if (causes && (kst_may_be_limited(prev) || kst_may_be_limited(next)))
		kst_limits_switch(prev, next, now);
	if (out)
		switch_out(out, prev, prev_state, now, here, causes);
	if (causes && kst_active(KST_BLAME))
		last = kst_preemptors_switch(out, in, next, now);
	if (in)
		switch_in(in, next, now, out, last, here, causes);
}

/* @task has been put on a run queue, whose lock is held. */
static __always_inline void kst_wake(struct task_struct *task, bool causes)
{
	struct kst_thread *thread = kst_threads_find(&kst_threads, task);
	enum kst_bucket bucket;
	u64 now;

	if (!thread)
		return;
	now = READ_ONCE(thread->woken);
	WRITE_ONCE(thread->woken, 0);
	/* This also fires for a task that never left its queue, or its CPU. */
	bucket = kst_thread_bucket(thread);
	if (!kst_is_blocked(bucket) && (bucket != KST_UNKNOWN || kst_task_on_cpu(task)))
		return;

	if (unlikely(!now)) {
		kst_forget_waker(thread);
		now = kst_now();
	}
	end_wait(thread, task, now, false, NULL, NULL, causes);
	if (causes && kst_may_be_limited(task))
		kst_limits_queued(thread, task, task_cpu(task), thread->since);
	if (unlikely(bucket == KST_LOCK) && kst_active(KST_LOCKS))
		kst_contention_readers_gone(thread, task, thread->since);
}

#endif
