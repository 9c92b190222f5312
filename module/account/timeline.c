// SPDX-License-Identifier: GPL-2.0
/*
 * A thread's time is in the timeline up to its "traced". Whoever moves that on writes the stretch in
 * between. The walker and the owner can race for it, and their stretches then overlap.
 */
#include "base/clock.h"
#include "causes/clues.h"
#include "contention.h"
#include "timeline.h"

/* Page faults would fill the rings. They are summed up to this, and placed at the end of their run. */
#define FAULTS_NS NSEC_PER_MSEC

/* With interrupts off. */
static __always_inline void put(struct kst_timeline *timeline, const union kst_record *record)
{
	struct kst_ring *ring = &timeline->rings[smp_processor_id()];

	kst_ring_put(ring, record);
	if (unlikely(!(ring->written & timeline->lap_mask)) && ring->written >= ring->size / 2 &&
	    READ_ONCE(timeline->has_news))
		irq_work_queue(&timeline->call);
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
	if (likely(stretch->ending >= KST_ENDED_BY_THREAD)) {
		stretch->by = READ_ONCE(thread->ender);
	} else if (cause == KST_FOR_KERNEL_LOCK || kst_cause_has_owner(cause)) {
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

/* False if none of @span lies inside the window. */
static __always_inline bool describe(const struct kst_ledger *ledger,
				     const struct kst_thread *thread, struct span span,
				     struct kst_stretch *stretch)
{
	u64 start = READ_ONCE(ledger->start), end = READ_ONCE(ledger->end);
	u64 from = max(span.from, start), to = min(span.to, end);
	struct task_struct *task = kst_thread_task(thread);

	if (from >= to || span.bucket == KST_UNKNOWN || !task)
		return false;
	*stretch = (struct kst_stretch){ .to = to - start,
					 .bucket = span.bucket,
					 .ns = min(to - from, KST_MAX_LENGTH),
					 .pid = thread->who.pid,
					 .what = span.what,
					 .cpu = task_cpu(task),
					 .unfinished = span.goes_on || span.to > end };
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
static __always_inline unsigned int describe_rest(const struct kst_ledger *ledger,
						  const struct kst_thread *thread, struct span span,
						  union kst_record *records)
{
	u64 faults_ns = READ_ONCE(thread->faults_ns);
	unsigned int count;

	span.from = READ_ONCE(thread->traced);
	if (likely(!faults_ns) || span.bucket > KST_CPU_FAULT || span.what || span.to <= span.from)
		return describe(ledger, thread, span, &records->stretch);

	faults_ns = min(faults_ns, span.to - span.from);
	count = describe(ledger, thread,
			 (struct span){ span.from, span.to - faults_ns, .bucket = KST_CPU },
			 &records->stretch);
	span.from = span.to - faults_ns;
	span.bucket = KST_CPU_FAULT;
	return count + describe(ledger, thread, span, &records[count].stretch);
}

static __always_inline void trace(struct kst_ledger *ledger, struct kst_thread *thread,
				  struct span span)
{
	union kst_record records[2];
	unsigned long flags;
	unsigned int count;

	local_irq_save(flags);
	count = describe_rest(ledger, thread, span, records);
	for (unsigned int i = 0; i < count; i++)
		put(ledger->timeline, &records[i]);
	if (span.to > READ_ONCE(thread->traced)) {
		WRITE_ONCE(thread->traced, span.to);
		WRITE_ONCE(thread->faults_ns, 0);
	}
	if (unlikely(thread->chore == KST_CHORE_DONE) && !kst_is_running(span.bucket))
		WRITE_ONCE(thread->chore, KST_NO_CHORE);
	local_irq_restore(flags);
}

void kst_trace_step(struct kst_ledger *ledger, struct kst_thread *thread, u64 mark, u64 next_mark,
		    u64 what)
{
	struct span span = { 0, kst_mark_time(next_mark), what, kst_mark_bucket(mark) };

	if (span.bucket == KST_CPU_FAULT && !what) {
		u64 from = max(kst_mark_time(mark), READ_ONCE(thread->traced));
		u64 ns = thread->faults_ns + span.to - min(from, span.to);

		WRITE_ONCE(thread->faults_ns, min_t(u64, ns, U32_MAX));
	}
	if (span.bucket > KST_CPU_FAULT || what || thread->faults_ns >= FAULTS_NS ||
	    kst_mark_bucket(next_mark) > KST_CPU_FAULT || kst_mark_side(next_mark))
		trace(ledger, thread, span);
}

static struct span present_span(const struct kst_thread *thread, u64 now)
{
	u64 mark = smp_load_acquire(&thread->mark); /* before what goes with it */

	return (struct span){ 0, now, kst_mark_what(thread, mark), kst_mark_bucket(mark) };
}

/* Ends a stretch though nothing changes for the ledger, as when a queued thread leaves its CPU. */
void kst_timeline_cut(struct kst_ledger *ledger, struct kst_thread *thread, u64 now)
{
	trace(ledger, thread, present_span(thread, now));
}

/* At the end of an interrupt of the current @thread, which lasted @ns with those nested in it. */
void kst_timeline_interrupt(struct kst_ledger *ledger, struct kst_thread *thread, u32 why, u64 ns)
{
	u64 now = kst_now();
	struct span span = present_span(thread, now);

	if (in_nmi() || !kst_is_running(span.bucket))
		return;
	kst_timeline_cut(ledger, thread, now - ns);
	kst_trace_step(ledger, thread, kst_mark(now, span.bucket), kst_mark(now, span.bucket), why);
}

static struct kst_naming naming_of(const struct kst_ledger *ledger, const struct kst_thread *thread,
				   u64 now)
{
	return (struct kst_naming){ .to = kst_ledger_clip(ledger, 0, now),
				    .is_naming = true,
				    .selected = READ_ONCE(thread->selected),
				    .tgid = thread->tgid,
				    .pid = thread->who.pid,
				    .comm = thread->who.comm };
}

/* Before @thread loses its name, or after its last switch. */
void kst_timeline_name(struct kst_ledger *ledger, const struct kst_thread *thread, bool exited)
{
	union kst_record record = { .naming = naming_of(ledger, thread, kst_now()) };
	unsigned long flags;

	record.naming.exited = exited && kst_ledger_is_running(ledger);
	local_irq_save(flags);
	if (record.naming.to)
		put(ledger->timeline, &record);
	local_irq_restore(flags);
}

unsigned int kst_timeline_glimpse(const struct kst_ledger *ledger, struct kst_thread *thread,
				  u64 now, union kst_record *records)
{
	struct span span = present_span(thread, now);
	unsigned int count;

	span.goes_on = true;
	count = describe_rest(ledger, thread, span, records);
	records[count++].naming = naming_of(ledger, thread, now);
	for (unsigned int i = 0; i < count; i++)
		records[i].stretch.is_glimpse = true;
	return count;
}
