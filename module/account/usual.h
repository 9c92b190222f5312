/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Does what timeline.c would for the stretches that nearly every switch and wakeup ends, or else
 * nothing: one timeline is running, and all of the stretch lies inside it, with little to say about
 * it. Each kind has its kst_trace_fn. Interrupts are off.
 */
#ifndef KSTALL_ACCOUNT_USUAL_H
#define KSTALL_ACCOUNT_USUAL_H

#include "timeline.h"

/* Gives this CPU's @ring and the @head for it, unless the stretch is unusual or has over @max_ns. */
static __always_inline bool is_usual(const struct kst_timeline *timeline,
				     const struct kst_thread *thread, enum kst_bucket bucket,
				     u64 to, u64 max_ns, struct kst_ring **ring,
				     struct kst_slot *head)
{
	u64 from = READ_ONCE(thread->traced);

	/* The start comes before the origin. */
	if (unlikely(from < smp_load_acquire(&timeline->start)) ||
	    unlikely(to > READ_ONCE(timeline->end)) || unlikely(to - from - 1 >= max_ns) ||
	    unlikely(READ_ONCE(thread->faults_ns)) || unlikely(READ_ONCE(thread->chore)))
		return false;
	*ring = timeline->rings[smp_processor_id()];
	if (unlikely((*ring)->written >= (*ring)->smooth))
		return false;
	*head = kst_head(to - timeline->origin, bucket, to - from, thread->who.pid);
	return true;
}

static __always_inline bool is_boosted(const struct task_struct *task)
{
	return task->prio < task->normal_prio;
}

/* At a switch from @task. */
static __always_inline bool kst_trace_run(struct kst_thread *thread, const void *task,
					  enum kst_bucket bucket, u64 to, u64 what)
{
	const struct kst_timeline *timeline = READ_ONCE(kst_sole_timeline);
	struct kst_ring *ring;
	struct kst_slot head;

	if (!timeline || unlikely(bucket != KST_CPU) || unlikely(what) ||
	    unlikely(is_boosted(task)))
		return false;
	if (unlikely(!is_usual(timeline, thread, KST_CPU, to, S32_MAX, &ring, &head)))
		return false;
	kst_ring_put_brief(ring, head, 0, false);
	WRITE_ONCE(thread->traced, to);
	return true;
}

/* At a switch to @task. */
static __always_inline bool kst_trace_queued(struct kst_thread *thread, const void *task,
					     enum kst_bucket bucket, u64 to, u64 what)
{
	const struct kst_timeline *timeline = READ_ONCE(kst_sole_timeline);
	struct kst_ring *ring;
	struct kst_slot head;
	u32 stack;

	if (!timeline || unlikely(!kst_is_queued(bucket)) || unlikely(what) ||
	    unlikely(is_boosted(task)))
		return false;
	stack = READ_ONCE(thread->stack);
	if (unlikely(stack == KST_STACK_NEW) ||
	    unlikely(!is_usual(timeline, thread, bucket, to, BIT(KST_BRIEF_WAIT_BITS) - 1, &ring,
			       &head)))
		return false;
	kst_ring_put_brief(ring, head, stack, false);
	WRITE_ONCE(thread->traced, to);
	return true;
}

/* At @task's wakeup. */
static __always_inline bool kst_trace_blocked(struct kst_thread *thread, const void *task,
					      enum kst_bucket bucket, u64 to, u64 what)
{
	const struct kst_timeline *timeline = READ_ONCE(kst_sole_timeline);
	enum kst_ending ending;
	struct kst_ring *ring;
	struct kst_slot head;
	bool has_ender;

	if (!timeline || unlikely(!kst_is_blocked(bucket)))
		return false;
	ending = READ_ONCE(thread->ending);
	has_ender = ending >= KST_ENDED_BY_THREAD;
	if (!has_ender && kst_names_another(kst_cause_in(bucket, what)))
		return false;
	if (unlikely(!is_usual(timeline, thread, bucket, to, S32_MAX, &ring, &head)))
		return false;
	kst_ring_put_long(ring, head,
			  kst_tail(what, has_ender ? READ_ONCE(thread->ender) : 0,
				   READ_ONCE(thread->stack), task_cpu(task), ending),
			  false);
	WRITE_ONCE(thread->traced, to);
	return true;
}

#endif
