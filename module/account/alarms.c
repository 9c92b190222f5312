// SPDX-License-Identifier: GPL-2.0
#include "alarms.h"
#include "base/context.h"
#include "events/events.h"
#include "threads/table.h"

struct kst_listener *kst_listeners[KST_MAX_LISTENERS] __read_mostly;
struct kst_threshold kst_freeze_over;
u64 kst_alarm_ns __read_mostly = KST_NEVER;

DECLARE_WAIT_QUEUE_HEAD(kst_alarm_waiters);
atomic_t kst_alarm_wakeups;

void kst_alarms_wake(void)
{
	atomic_inc(&kst_alarm_wakeups);
	wake_up_all(&kst_alarm_waiters);
}

/* Probes may hold a run-queue lock, so they wake readers from an interrupt. */
static void waker_fn(struct irq_work *work)
{
	kst_alarms_wake();
}

static DEFINE_IRQ_WORK(waker, waker_fn);

void kst_alarms_exit(void)
{
	irq_work_sync(&waker);
}

/* A bit for each listener whose target has @thread. */
unsigned long kst_listeners_of(const struct kst_thread *thread, struct task_struct *task)
{
	unsigned long bits = 0;

	for (int i = 0; i < KST_MAX_LISTENERS; i++) {
		const struct kst_listener *listener = READ_ONCE(kst_listeners[i]);

		if (listener && (!listener->pids || READ_ONCE(thread->listeners) & BIT(i)) &&
		    kst_in_cgroup(listener->cgroup, task))
			bits |= BIT(i);
	}
	return bits;
}

/* Minor faults are any program's work, and a report on kstall's own waits would call for the next. */
bool kst_alarm_counts(const struct kst_thread *thread, enum kst_bucket bucket, u64 what,
		      unsigned long causes)
{
	enum kst_cause cause = kst_cause_in(bucket, what);
	bool stalls = kst_class_of(cause, bucket) == KST_STALLED;

	if (bucket == KST_UNKNOWN || (bucket <= KST_CPU_FAULT && !what) ||
	    READ_ONCE(thread->chore) || READ_ONCE(thread->lock) == &kst_mutex ||
	    kst_name_equal(&thread->who.comm, &KST_NAME(KBUILD_MODNAME)))
		return false;
	return causes ? causes & BIT(cause) && (stalls || cause != KST_FOR_OTHER) : stalls;
}

/* The clocks are compared afresh each time, since a suspend or a step moves one and not the other. */
struct kst_alarm kst_alarm_at(u64 from, u64 to)
{
	return (struct kst_alarm){ .from = from,
				   .time_of_day = ktime_get_real_fast_ns() - kst_since(from),
				   .ns = to - from,
				   .bucket = KST_UNKNOWN };
}

struct kst_alarm kst_alarm_of(const struct kst_thread *thread, enum kst_bucket bucket, u64 what,
			      u64 from, u64 to)
{
	struct kst_alarm alarm = kst_alarm_at(from, to);

	alarm.what = what;
	alarm.who = thread->who;
	alarm.tgid = thread->tgid;
	alarm.bucket = bucket;
	return alarm;
}

void kst_listener_post(struct kst_listener *listener, const struct kst_alarm *alarm)
{
	u32 slot = (u32)atomic_fetch_inc(&listener->next) % KST_INBOX_SLOTS;

	if (cmpxchg(&listener->inbox[slot].state, KST_INBOX_FREE, KST_INBOX_FILLING) !=
	    KST_INBOX_FREE) {
		atomic64_inc(&listener->missed);
		return;
	}
	listener->inbox[slot].alarm = *alarm;
	/* The reader that sees this sees the alarm. */
	smp_store_release(&listener->inbox[slot].state, KST_INBOX_READY);
	irq_work_queue(&waker);
}

/* Ends @timeline with @stall, unless it has ended. What began before then is still written to it. */
void kst_freeze(struct kst_timeline *timeline, const struct kst_alarm *stall)
{
	if (cmpxchg(&timeline->end, KST_NEVER, stall->from + stall->ns) != KST_NEVER)
		return;
	timeline->stall = *stall;
	/* Whoever sees this sees the stall. */
	smp_store_release(&timeline->is_frozen, true);
	trace_freeze(stall, timeline->origin);
	irq_work_queue(&kst_keeper_call);
	irq_work_queue(&waker);
}

/* From when a stall that began at @from counts towards a freeze, or KST_NEVER. */
u64 kst_freeze_counts_from(const struct kst_timeline *timeline, const struct kst_thread *thread,
			   u64 from)
{
	u64 ns = READ_ONCE(kst_freeze_over.ns);

	/* One that was long enough at the last freeze would stop the rings as soon as they start. */
	if (!ns || !READ_ONCE(thread->selected) || from + ns <= READ_ONCE(timeline->last_freeze))
		return KST_NEVER;
	return max(from, smp_load_acquire(&timeline->start)); /* before the origin */
}

/* Whoever listens for late timers hears of the whole latency, from when the timer was due. */
static struct kst_ended as_heard(struct kst_ended ended, const struct kst_threshold *over)
{
	unsigned long causes = READ_ONCE(over->causes);

	if (ended.due && (!causes || causes & BIT(KST_FOR_LATE_TIMER))) {
		ended.what = KST_FOR_LATE_TIMER;
		ended.from = ended.due;
	}
	return ended;
}

/* Fills in @alarm if the part from @from on is long enough, and counts. */
static bool is_over(struct kst_alarm *alarm, const struct kst_thread *thread,
		    struct kst_ended heard, u64 from, const struct kst_threshold *over)
{
	if (from >= heard.to || heard.to - from < READ_ONCE(over->ns) ||
	    !kst_alarm_counts(thread, heard.bucket, heard.what, READ_ONCE(over->causes)))
		return false;
	*alarm = kst_alarm_of(thread, heard.bucket, heard.what, from, heard.to);
	return true;
}

void kst_alarm_ended(const struct kst_thread *thread, struct kst_ended ended)
{
	struct kst_timeline *timeline = READ_ONCE(kst_timelines[KST_OF_WINDOW]);
	struct kst_ended heard = as_heard(ended, &kst_freeze_over);
	struct task_struct *task = kst_thread_task(thread);
	unsigned long bits = task ? kst_listeners_of(thread, task) : 0;
	struct kst_alarm alarm;
	int i;

	if (timeline &&
	    is_over(&alarm, thread, heard, kst_freeze_counts_from(timeline, thread, heard.from),
		    &kst_freeze_over))
		kst_freeze(timeline, &alarm);
	for_each_set_bit(i, &bits, KST_MAX_LISTENERS) {
		struct kst_listener *listener = READ_ONCE(kst_listeners[i]);

		if (!listener || !listener->over.ns)
			continue;
		heard = as_heard(ended, &listener->over);
		if (is_over(&alarm, thread, heard, max(heard.from, listener->since),
			    &listener->over))
			kst_listener_post(listener, &alarm);
	}
}
