// SPDX-License-Identifier: GPL-2.0
/*
 * A thread's time is in the timeline up to its "traced". Whoever moves that on writes the stretch in
 * between. The walker and the owner can race for it, and their stretches then overlap.
 */
#include "alarms.h"
#include "base/clock.h"
#include "causes/clues.h"
#include "contention.h"
#include "timeline.h"
#include "totals.h"

/* Page faults would fill the rings. They are summed up to this, and placed at the end of their run. */
#define FAULTS_NS NSEC_PER_MSEC

struct kst_timeline *kst_timelines[KST_NR_TIMELINES] __read_mostly;
struct kst_timeline *kst_sole_timeline __read_mostly;
u64 kst_traced_interrupt_ns __read_mostly = KST_LONG_INTERRUPT_NS;
struct irq_work kst_keeper_call;

/* With interrupts off. */
static void put(struct kst_timeline *timeline, const union kst_record *record)
{
	struct kst_ring *ring = timeline->rings[smp_processor_id()];
	u64 before = ring->written;

	kst_ring_put(ring, record);
	ring->smooth = min(ring->lap + ring->size, ring->written | ~timeline->lap_mask) - 1;
	if (unlikely((ring->written ^ before) & timeline->lap_mask) &&
	    ring->written >= ring->size / 2 && READ_ONCE(timeline->has_news)) {
		WRITE_ONCE(timeline->has_lapped, true);
		irq_work_queue(&kst_keeper_call);
	}
}

/* Who has the lock or the other end that @thread is waiting for, or 0. */
static noinline u32 holder_of(const struct kst_thread *thread, enum kst_cause cause)
{
	if (cause == KST_FOR_KERNEL_LOCK)
		return kst_active(KST_LOCKS) ? kst_contention_holder(thread) : 0;
	return READ_ONCE(kst_clues_of(thread)->seen) ? kst_clues_of(thread)->owner.pid : 0;
}

static __always_inline void add_ending(struct kst_stretch *stretch, const struct kst_thread *thread)
{
	enum kst_cause cause = kst_stretch_cause(stretch);

	if (!stretch->unfinished)
		stretch->ending = READ_ONCE(thread->ending);
	if (likely(stretch->ending >= KST_ENDED_BY_THREAD) || cause == KST_FOR_IRQS_OFF) {
		stretch->by = READ_ONCE(thread->ender);
	} else if (kst_names_another(cause)) {
		stretch->by = holder_of(thread, cause);
		if (stretch->by)
			stretch->ending = KST_HELD;
	}
}

/* A part of a thread's time, by the clock. */
struct span {
	u64 from, to;
	u64 what;
	enum kst_bucket bucket;
	bool goes_on;
};

/* False if none of @span lies between the edges. */
static __always_inline bool describe(const struct kst_timeline *timeline,
				     const struct kst_thread *thread, struct span span,
				     struct kst_stretch *stretch)
{
	u64 start = smp_load_acquire(&timeline->start); /* before the origin */
	u64 end = READ_ONCE(timeline->end);
	u64 from = max(span.from, start), to = min(span.to, end);
	struct task_struct *task = kst_thread_task(thread);

	if (from >= to || span.bucket == KST_UNKNOWN || !task)
		return false;
	*stretch = (struct kst_stretch){ .to = to - READ_ONCE(timeline->origin),
					 .bucket = span.bucket,
					 .ns = min(to - from, KST_MAX_LENGTH),
					 .pid = thread->who.pid,
					 .what = span.what,
					 .cpu = task_cpu(task),
					 .unfinished = span.goes_on || span.to > end };
	if (unlikely(task->prio < task->normal_prio) && !kst_is_blocked(span.bucket))
		stretch->ending = KST_BOOSTED;
	if (kst_is_running(span.bucket)) {
		if (unlikely(READ_ONCE(thread->chore)))
			stretch->ending = KST_OURS;
		return true;
	}
	stretch->stack = READ_ONCE(thread->stack);
	if (kst_is_blocked(span.bucket)) {
		add_ending(stretch, thread);
	} else if (unlikely(stretch->stack == KST_STACK_NEW) && from == READ_ONCE(thread->since)) {
		stretch->ending = KST_FORKED;
		stretch->by = thread->ender;
	}
	return true;
}

/* Fills in up to two @records for the time that is not yet traced, and returns their number. */
static __always_inline unsigned int describe_rest(const struct kst_timeline *timeline,
						  const struct kst_thread *thread, struct span span,
						  union kst_record *records)
{
	u64 faults_ns = READ_ONCE(thread->faults_ns);
	unsigned int count;

	span.from = READ_ONCE(thread->traced);
	if (likely(!faults_ns) || span.bucket > KST_CPU_FAULT || span.what || span.to <= span.from)
		return describe(timeline, thread, span, &records->stretch);

	faults_ns = min(faults_ns, span.to - span.from);
	count = describe(timeline, thread,
			 (struct span){ span.from, span.to - faults_ns, .bucket = KST_CPU },
			 &records->stretch);
	span.from = span.to - faults_ns;
	span.bucket = KST_CPU_FAULT;
	return count + describe(timeline, thread, span, &records[count].stretch);
}

static __always_inline void put_rest(struct kst_timeline *timeline, const struct kst_thread *thread,
				     struct span span)
{
	union kst_record records[2];
	unsigned int count = describe_rest(timeline, thread, span, records);

	for (unsigned int i = 0; i < count; i++)
		put(timeline, &records[i]);
}

static __always_inline void trace(struct kst_thread *thread, struct span span)
{
	struct kst_timeline *own, *shared;
	unsigned long flags;

	local_irq_save(flags);
	own = READ_ONCE(kst_timelines[KST_OF_WINDOW]);
	shared = READ_ONCE(kst_timelines[KST_OF_LISTENERS]);
	if (own)
		put_rest(own, thread, span);
	if (shared) {
		put_rest(shared, thread, span);
		if (kst_active(KST_TOTALS))
			kst_totals_book(thread, span.bucket, span.what, span.to);
	}
	/* A wait can have several stretches, and raises its alarm when it ends. */
	if (unlikely(span.bucket != KST_CPU || span.what) && kst_is_running(span.bucket))
		kst_alarm_if_long(thread, span.bucket, span.what, READ_ONCE(thread->traced),
				  span.to);
	if (span.to > READ_ONCE(thread->traced)) {
		WRITE_ONCE(thread->traced, span.to);
		WRITE_ONCE(thread->faults_ns, 0);
	}
	if (unlikely(thread->chore == KST_CHORE_DONE) && !kst_is_running(span.bucket))
		WRITE_ONCE(thread->chore, KST_NO_CHORE);
	local_irq_restore(flags);
}

static noinline void trace_step(struct kst_thread *thread, u64 mark, u64 next_mark, u64 what)
{
	struct span span = { 0, kst_mark_time(next_mark), what, kst_mark_bucket(mark) };

	trace(thread, span);
}

/* @what is that of @mark. */
void kst_trace_step(struct kst_thread *thread, u64 mark, u64 next_mark, u64 what)
{
	enum kst_bucket bucket = kst_mark_bucket(mark);

	if (bucket == KST_CPU_FAULT && !what) {
		u64 from = max(kst_mark_time(mark), READ_ONCE(thread->traced));
		u64 to = kst_mark_time(next_mark), ns = thread->faults_ns + to - min(from, to);

		WRITE_ONCE(thread->faults_ns, min_t(u64, ns, U32_MAX));
	}
	if (bucket > KST_CPU_FAULT || what || thread->faults_ns >= FAULTS_NS ||
	    kst_mark_bucket(next_mark) > KST_CPU_FAULT || kst_mark_side(next_mark))
		trace_step(thread, mark, next_mark, what);
}

static struct span present_span(const struct kst_thread *thread, u64 now)
{
	u64 mark = smp_load_acquire(&thread->mark); /* before what goes with it */

	return (struct span){ 0, now, kst_mark_what(thread, mark), kst_mark_bucket(mark) };
}

/* Ends a stretch though nothing changes for the ledger, as when a queued thread leaves its CPU. */
void kst_timeline_cut(struct kst_thread *thread, u64 now)
{
	trace(thread, present_span(thread, now));
}

/* At the end of an interrupt of the current @thread, which lasted @ns with those nested in it. */
void kst_timeline_interrupt(struct kst_thread *thread, u32 why, u64 ns)
{
	u64 now = kst_now();
	struct span span = present_span(thread, now);

	if (in_nmi() || !kst_is_running(span.bucket))
		return;
	if (ns >= KST_LONG_INTERRUPT_NS) {
		kst_timeline_cut(thread, now - ns);
		kst_trace_step(thread, kst_mark(now, span.bucket), kst_mark(now, span.bucket), why);
	} else if (kst_active(KST_TOTALS)) {
		kst_totals_interrupt(thread, span.bucket, span.what, why, ns);
	}
}

/* Its time is 0 until the timeline has started. */
static struct kst_naming naming_of(const struct kst_timeline *timeline,
				   const struct kst_thread *thread, struct task_struct *task,
				   u64 now)
{
	return (struct kst_naming){ .to = kst_timeline_time(timeline, now),
				    .is_naming = true,
				    .selected = READ_ONCE(thread->selected),
				    .listeners = kst_listeners_of(thread, task),
				    .tgid = thread->tgid,
				    .pid = thread->who.pid,
				    .comm = thread->who.comm };
}

/* Before @thread loses its name, or after its last switch. */
void kst_timeline_name(const struct kst_thread *thread, struct task_struct *task, bool exited)
{
	unsigned long flags;

	local_irq_save(flags);
	for (int i = 0; i < KST_NR_TIMELINES; i++) {
		struct kst_timeline *timeline = READ_ONCE(kst_timelines[i]);
		union kst_record record;

		if (!timeline)
			continue;
		record.naming = naming_of(timeline, thread, task, kst_now());
		record.naming.exited = exited && READ_ONCE(timeline->end) == KST_NEVER;
		if (record.naming.to)
			put(timeline, &record);
	}
	local_irq_restore(flags);
}

unsigned int kst_timeline_glimpse(const struct kst_timeline *timeline, struct kst_thread *thread,
				  struct task_struct *task, u64 now, union kst_record *records)
{
	struct span span = present_span(thread, now);
	unsigned int count;

	span.goes_on = true;
	count = describe_rest(timeline, thread, span, records);
	records[count++].naming = naming_of(timeline, thread, task, now);
	for (unsigned int i = 0; i < count; i++)
		records[i].stretch.is_glimpse = true;
	return count;
}
