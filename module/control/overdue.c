// SPDX-License-Identifier: GPL-2.0
/*
 * A stall that has ended has a better path, so one that goes on is given more time than its
 * threshold. No stall that begins after a look can be overdue before that much time has passed.
 */
#include "account/alarms.h"
#include "causes/limits.h"
#include "overdue.h"
#include "threads/table.h"

#define MIN_FREEZE_PATIENCE (5 * NSEC_PER_MSEC)
#define MIN_LISTENER_PATIENCE NSEC_PER_SEC

struct look {
	u64 now, next;
	struct kst_timeline *timeline; /* if it is armed */
	struct kst_alarm longest;
};

/* Listeners have heard of what was overdue by then. */
static u64 last_look;

static u64 patience(const struct kst_threshold *over, u64 shortest)
{
	return max(over->ns / 4 * 7, shortest);
}

/* Else it notes when it will be. Looks are kept apart, however many stalls are about to be due. */
static bool is_overdue(struct look *look, u64 from, u64 patience_ns)
{
	if (from + patience_ns <= look->now)
		return true;
	look->next = min(look->next, max(from + patience_ns, look->now + patience_ns / 16));
	return false;
}

static void look_at(struct kst_thread *thread, struct task_struct *task, void *data)
{
	u64 mark = smp_load_acquire(&thread->mark); /* before what goes with it */
	enum kst_bucket bucket = kst_mark_bucket(mark);
	u64 began = kst_mark_began(thread, mark,
				   kst_is_running(bucket) ? READ_ONCE(thread->traced) :
							    READ_ONCE(thread->since));
	u64 what = kst_mark_what(thread, mark), from;
	struct look *look = data;
	struct kst_alarm alarm;
	unsigned long bits;
	int i;

	if (began >= look->now)
		return;
	if (kst_is_queued(bucket))
		what = kst_limits_why(thread, task, look->now - began, look->now);

	from = look->timeline ? kst_freeze_counts_from(look->timeline, thread, began) : KST_NEVER;
	if (from != KST_NEVER && kst_alarm_counts(thread, bucket, what, kst_freeze_over.causes) &&
	    is_overdue(look, from, patience(&kst_freeze_over, MIN_FREEZE_PATIENCE)) &&
	    look->now - from > look->longest.ns)
		look->longest = kst_alarm_of(thread, bucket, what, from, look->now);

	bits = kst_listeners_of(thread, task);
	for_each_set_bit(i, &bits, KST_MAX_LISTENERS) {
		struct kst_listener *listener = kst_listeners[i];
		u64 patience_ns = patience(&listener->over, MIN_LISTENER_PATIENCE);

		from = max(began, listener->since);
		if (!listener->over.ns || from + patience_ns <= last_look ||
		    !kst_alarm_counts(thread, bucket, what, listener->over.causes) ||
		    !is_overdue(look, from, patience_ns))
			continue;
		alarm = kst_alarm_of(thread, bucket, what, from, look->now);
		alarm.unfinished = true;
		kst_listener_post(listener, &alarm);
	}
}

u64 kst_find_overdue(void)
{
	struct look look = { kst_now(), KST_NEVER };

	if (kst_freeze_over.ns)
		look.timeline = kst_timelines[KST_OF_WINDOW];
	if (look.timeline)
		look.next = look.now + patience(&kst_freeze_over, MIN_FREEZE_PATIENCE);
	for (int i = 0; i < KST_MAX_LISTENERS; i++)
		if (kst_listeners[i] && kst_listeners[i]->over.ns)
			look.next = min(look.next, look.now + patience(&kst_listeners[i]->over,
								       MIN_LISTENER_PATIENCE));
	if (look.next == KST_NEVER)
		return KST_NEVER;

	kst_visit_threads(look_at, &look);
	last_look = look.now;
	if (look.longest.ns) {
		look.longest.unfinished = true;
		rcu_read_lock();
		kst_freeze(look.timeline, &look.longest);
		rcu_read_unlock();
	}
	return look.next;
}
