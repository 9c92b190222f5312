/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ledger puts every nanosecond of a thread in exactly one bucket.
 *
 * A thread's mark is one word: the time up to which it has been booked, and
 * the bucket that it has been in since. Whoever swaps the mark for a later one
 * books the stretch in between, cut to the window. The stretches therefore
 * join up without gap or overlap, whatever events go missing or come out of
 * order, and the walker can book a sleeping thread up to the present without
 * a lock that probes would have to take.
 *
 * The mark also says which of the thread's details[] goes with the bucket. The
 * owner fills in one that the mark does not name, so one swap changes both. The
 * last is for a cause that is named in hindsight, which the walker may do too.
 *
 * The functions take NULL for a ledger when no window is open.
 */
#ifndef KSTALL_CORE_LEDGER_H
#define KSTALL_CORE_LEDGER_H

#include "depot.h"
#include "entries.h"
#include "outliers.h"
#include "rows.h"

#define KST_NEVER U64_MAX
#define KST_BUCKET_BITS 4
#define KST_MARK_SHIFT (KST_BUCKET_BITS + 2)

#define KST_HINDSIGHT 3

/* The stretches of a bucket that no cause was named for. Their time is what the causes leave. */
struct kst_plain {
	u64 count;
	u64 max_ns;
};

#define KST_PLAIN_BUCKETS (KST_PREEMPTED + 1)
/* For each row, so that no two share a cache line. */
#define KST_PLAIN_ROOM 8

struct kst_ledger {
	/* The window's edges, each KST_NEVER until it is reached. */
	u64 start;
	u64 end;
	u64 min_ns;
	/* A bit for each reason whose culprits some tally wants. */
	u32 blames;
	/* No shorter stall can be among the worst; KST_NEVER if they are not kept. */
	u64 worst_floor;
	struct kst_worst *worst;
	/* NULL unless they are collected. Whoever sets them frees them. */
	struct kst_timeline *timeline;
	struct kst_outliers *outliers;
	struct kst_rows rows;
	/* One that is not collected has no entries. */
	struct kst_tally tallies[KST_NR_TALLIES];
	/* By row, if causes are collected. */
	struct kst_plain (*plain)[KST_PLAIN_ROOM];
	/* The names that threads have had, if some tally has stacks. */
	struct kst_tally names;
	/* For each event, the samples that their tally had no room for. */
	struct {
		atomic64_t weight;
		atomic64_t count;
	} lost_samples[KST_MAX_EVENTS];
};

/* A wait, or a stay on a CPU, that has just ended. */
struct kst_interval {
	u64 ns;
	/* The mark that it had. Whoever moves that past the window's end books who is to blame. */
	u64 mark;
	enum kst_bucket bucket;
	bool partial; /* it began earlier than @ns says */
	u32 why; /* that took most of it, where causes are being named */
	u64 place; /* where the step that ended it has booked all of it as a wait; or else 0 */
};

int kst_ledger_init(struct kst_ledger *ledger, u32 max_threads, u32 max_stacks,
		    unsigned long tallies);
void kst_ledger_destroy(struct kst_ledger *ledger);
int kst_ledger_init_annex(struct kst_ledger *annex, const struct kst_ledger *ledger,
			  unsigned long tallies);
void kst_ledger_destroy_annex(struct kst_ledger *annex);
void kst_ledger_add_wait(struct kst_ledger *ledger, u64 place, u64 detail, u64 ns, u64 count);
void kst_ledger_add_cause(struct kst_ledger *ledger, struct kst_cause_entry *entry);
void kst_ledger_add_stretch(struct kst_ledger *ledger, u64 place, u64 what, u64 ns, bool woken);
void kst_ledger_overflow(struct kst_ledger *ledger, enum kst_tally_id id, const void *entry);
struct kst_interval kst_ledger_flush(struct kst_ledger *ledger, struct kst_thread *thread, u64 now,
				     bool last);
void kst_ledger_correct(struct kst_thread *thread, u64 mark, enum kst_bucket bucket);
bool kst_ledger_recause(struct kst_ledger *ledger, struct kst_thread *thread, u64 *mark, u64 at,
			u32 why);
void kst_ledger_join(struct kst_ledger *ledger, struct kst_thread *thread, u64 now);
void kst_ledger_rename(struct kst_ledger *ledger, struct kst_thread *thread);

static inline u64 kst_mark(u64 time, enum kst_bucket bucket)
{
	return time << KST_MARK_SHIFT | bucket;
}

static inline u64 kst_mark_time(u64 mark)
{
	return mark >> KST_MARK_SHIFT;
}

static inline enum kst_bucket kst_mark_bucket(u64 mark)
{
	return mark & (BIT(KST_BUCKET_BITS) - 1);
}

/* An index into kst_thread.details. */
static inline unsigned int kst_mark_side(u64 mark)
{
	return (mark & (BIT(KST_MARK_SHIFT) - 1)) >> KST_BUCKET_BITS;
}

/* For @thread's present mark, or for the one that its owner has just replaced. */
static inline u64 kst_mark_detail(const struct kst_thread *thread, u64 mark)
{
	return READ_ONCE(thread->details[kst_mark_side(mark)].word);
}

static inline u32 kst_mark_why(const struct kst_thread *thread, u64 mark)
{
	return kst_detail_why(kst_mark_detail(thread, mark));
}

static inline u64 kst_mark_what(const struct kst_thread *thread, u64 mark)
{
	if (!kst_mark_side(mark))
		return 0;
	return kst_what(kst_mark_why(thread, mark), READ_ONCE(thread->futex));
}

/*
 * For a reader, the start of what @mark names, which the owner has noted as @noted. An owner swaps the
 * mark first, and until it has noted the start a new stall would seem as old as the sleep before it.
 */
static inline u64 kst_mark_began(const struct kst_thread *thread, u64 mark, u64 noted)
{
	return READ_ONCE(thread->walked) == (u32)mark ? noted : max(noted, kst_mark_time(mark));
}

static inline u32 kst_thread_name(const struct kst_thread *thread)
{
	return READ_ONCE(thread->details[0].name);
}

static inline enum kst_bucket kst_thread_bucket(const struct kst_thread *thread)
{
	return kst_mark_bucket(READ_ONCE(thread->mark));
}

static inline bool kst_is_running(enum kst_bucket bucket)
{
	return bucket < KST_FIRST_REASON;
}

static inline bool kst_is_waiting(enum kst_bucket bucket)
{
	return bucket >= KST_FIRST_REASON && bucket < KST_NR_BUCKETS;
}

static inline bool kst_is_queued(enum kst_bucket bucket)
{
	return bucket == KST_RUNQ || bucket == KST_PREEMPTED;
}

static inline bool kst_is_blocked(enum kst_bucket bucket)
{
	return bucket > KST_PREEMPTED && bucket < KST_NR_BUCKETS;
}

/* How much of [@from, @to] lies inside the window. */
static __always_inline u64 kst_ledger_clip(const struct kst_ledger *ledger, u64 from, u64 to)
{
	u64 start = READ_ONCE(ledger->start);
	u64 end = READ_ONCE(ledger->end);

	if (likely(from >= start && to <= end && from <= to))
		return to - from;
	from = max(from, start);
	to = min(to, end);
	return to > from ? to - from : 0;
}

/* Whether the present lies between the window's edges. */
static inline bool kst_ledger_is_running(const struct kst_ledger *ledger)
{
	return READ_ONCE(ledger->start) != KST_NEVER && READ_ONCE(ledger->end) == KST_NEVER;
}

/* When a wait that began at @since began to count for @thread's row. */
static inline u64 kst_booked_from(const struct kst_ledger *ledger, const struct kst_thread *thread,
				  u64 since)
{
	u64 joined = ledger->rows.row[READ_ONCE(thread->row)].joined;

	return max(since, joined);
}

/* Adds @entry to a tally that is being collected, whose shape is @shape. Any context. */
static __always_inline void kst_ledger_add(struct kst_ledger *ledger, enum kst_tally_id id,
					   struct kst_shape shape, const void *entry)
{
	if (unlikely(!kst_tally_add(&ledger->tallies[id], shape, entry)))
		kst_ledger_overflow(ledger, id, entry);
}

/* How long @thread has been in its present interval, as the walker sees it. */
static inline u64 kst_wait_length(const struct kst_thread *thread, u64 now)
{
	u64 since = READ_ONCE(thread->since);

	return now - min(since, now);
}

/* The place that a wait of this length is filed under. */
static inline u64 kst_wait_place(const struct kst_ledger *ledger, const struct kst_thread *thread,
				 u32 row, enum kst_bucket bucket, u64 ns)
{
	if (ns < READ_ONCE(ledger->min_ns))
		return kst_place(row, bucket, KST_STACK_SHORT);
	return kst_place(row, bucket, READ_ONCE(thread->stack)) |
	       kst_with_user(READ_ONCE(thread->user));
}

static __always_inline void kst_ledger_book_wait(struct kst_ledger *ledger, u64 place, u64 detail,
						 u64 ns)
{
	struct kst_wait_entry *entry = kst_tally_at_home(&ledger->tallies[KST_WAITS],
							 KST_WAIT_SHAPE, (u64[]){ place, detail });

	if (likely(entry)) {
		atomic64_add(ns, (atomic64_t *)&entry->ns);
		atomic64_inc((atomic64_t *)&entry->count);
	} else {
		kst_ledger_add_wait(ledger, place, detail, ns, 1);
	}
}

/* Books a whole stretch. Nearly all find their entry at the first try, and are not its longest. */
static __always_inline void kst_ledger_book_cause(struct kst_ledger *ledger, u64 place, u64 what,
						  u64 ns, bool woken)
{
	struct kst_cause_entry *entry = kst_tally_at_home(&ledger->tallies[KST_CAUSES],
							  KST_CAUSE_SHAPE, (u64[]){ place, what });

	if (unlikely(!entry) || unlikely(READ_ONCE(entry->max_ns) < ns)) {
		kst_ledger_add_stretch(ledger, place, what, ns, woken);
		return;
	}
	atomic64_add(ns, (atomic64_t *)&entry->ns);
	atomic64_inc((atomic64_t *)&entry->count);
	if (woken)
		atomic64_add(ns, (atomic64_t *)&entry->woken_ns);
}

/* Only the row [lost] has several writers, who may then miss a count. */
static __always_inline void kst_plain_book(struct kst_plain *plain, u64 length, bool ends)
{
	if (ends)
		WRITE_ONCE(plain->count, READ_ONCE(plain->count) + 1);
	if (unlikely(READ_ONCE(plain->max_ns) < length))
		WRITE_ONCE(plain->max_ns, length);
}

#define KST_AS_MARKED KST_UNKNOWN

/* Writes a usual stretch of @task's to the timeline, or returns false. */
typedef bool kst_trace_fn(struct kst_thread *thread, const void *task, enum kst_bucket bucket,
			  u64 to, u64 what);

/* A change of a thread's mark. */
struct kst_step {
	u64 now; /* no earlier than the mark */
	enum kst_bucket next;
	/* What a stretch of cpu or cpu_fault was, which only its end can tell; or KST_AS_MARKED. */
	enum kst_bucket cpu_as;
	u32 why; /* of the next stretch; with 0, the walker keeps that of the last */
	bool is_bare; /* no causes are being named, and no timeline is running */
	struct kst_history *history; /* the owner passes the thread's */
	bool by_walker;
	bool ends_wait;
	/* A caller that knows what kind of stretch is likely to end has this tried first. */
	kst_trace_fn *trace;
	const void *task;
	u64 *place; /* for kst_interval.place */
};

static __always_inline u64 kst_next_mark(struct kst_thread *thread, u64 mark, struct kst_step step)
{
	unsigned int side = step.by_walker ? kst_mark_side(mark) : 0;

	if (step.why) {
		side = step.by_walker ? KST_HINDSIGHT : kst_mark_side(mark) == 1 ? 2 : 1;
		WRITE_ONCE(thread->details[side].why, step.why);
	}
	return kst_mark(step.now, step.next) | side << KST_BUCKET_BITS;
}

void kst_ledger_book_piece(struct kst_ledger *ledger, struct kst_thread *thread, u64 place,
			   u64 what, u64 now, u64 ns, bool ends);

/* Books the owner's stretch of @ns, which had @mark, to @what. */
static __always_inline void kst_step_cause(struct kst_ledger *ledger, struct kst_thread *thread,
					   u64 mark, u64 what, u32 row, enum kst_bucket bucket,
					   u64 now, u64 ns)
{
	if (unlikely(READ_ONCE(thread->cause_since) != kst_mark_time(mark)) || unlikely(!ns)) {
		kst_ledger_book_piece(ledger, thread, kst_place(row, bucket, 0), what, now, ns,
				      true);
		return;
	}
	WRITE_ONCE(thread->cause_since, now);
	if (what)
		kst_ledger_book_cause(ledger, kst_place(row, bucket, 0), what, ns,
				      READ_ONCE(thread->by_thread));
	else if (likely(bucket < KST_PLAIN_BUCKETS))
		kst_plain_book(&ledger->plain[row][bucket], ns, true);
}

/* The core's surroundings define these: whether any timeline is running, and what writes to it. */
extern bool kst_tracing;
void kst_trace_step(struct kst_thread *thread, u64 mark, u64 next_mark, u64 what);

/*
 * Every transition of every thread comes here, whoever makes it. It swaps @mark for the one that
 * @step describes, and books the stretch in between. False if another writer came first.
 */
static __always_inline bool kst_ledger_step(struct kst_ledger *ledger, struct kst_thread *thread,
					    u64 mark, struct kst_step step)
{
	/* The row after the mark: kst_ledger_join() writes them in that order. */
	u32 row = smp_load_acquire(&thread->row);
	struct kst_history *history = step.history;
	enum kst_bucket bucket = kst_mark_bucket(mark);
	u64 place = 0, detail = 0, what = 0, next_mark, ns;

	if (step.cpu_as != KST_AS_MARKED && bucket <= KST_CPU_FAULT)
		bucket = step.cpu_as;
	/* What the walker reads before the swap belongs to @mark if the swap succeeds. */
	if (step.by_walker && ledger) {
		place = kst_wait_place(ledger, thread, row, bucket,
				       kst_wait_length(thread, step.now));
		detail = kst_mark_detail(thread, mark);
	}
	if (step.by_walker)
		what = kst_mark_what(thread, mark);
	if (history)
		kst_history_begin(history);
	next_mark = kst_next_mark(thread, mark, step);
	if (unlikely(cmpxchg(&thread->mark, mark, next_mark) != mark)) {
		if (history)
			kst_history_cancel(history);
		return false;
	}
	if (step.by_walker)
		WRITE_ONCE(thread->walked, next_mark);
	if (history)
		kst_history_end(history, step.now, bucket, &thread->stack);
	if (!step.by_walker && !step.is_bare)
		what = kst_mark_what(thread, mark);
	/* A step of the walker's that names no cause changes nothing. */
	if (!step.is_bare && (!step.by_walker || step.why) &&
	    !(step.trace && likely(step.trace(thread, step.task, bucket, step.now, what))) &&
	    READ_ONCE(kst_tracing))
		kst_trace_step(thread, kst_mark(kst_mark_time(mark), bucket), next_mark, what);
	if (unlikely(!ledger) || unlikely(bucket == KST_UNKNOWN))
		return true;
	barrier(); /* or the compiler makes one slower test of the two */
	if (unlikely(!row))
		return true;

	ns = kst_ledger_clip(ledger, kst_mark_time(mark), step.now);
	atomic64_add(ns, &ledger->rows.row[row].ns[bucket]);
	if (step.by_walker && ledger->plain)
		kst_ledger_book_piece(ledger, thread, kst_place(row, bucket, 0), what, step.now, ns,
				      step.ends_wait || step.why);
	else if (!step.is_bare && ledger->plain)
		kst_step_cause(ledger, thread, mark, what, row, bucket, step.now, ns);
	if (kst_is_running(bucket) || !READ_ONCE(ledger->tallies[KST_WAITS].entries))
		return true;
	barrier(); /* likewise */
	if (!ns)
		return true;
	if (step.by_walker) {
		kst_ledger_add_wait(ledger, place, detail, ns, step.ends_wait);
		return true;
	}
	place = kst_wait_place(ledger, thread, row, bucket, step.now - thread->since);
	kst_ledger_book_wait(ledger, place, kst_mark_detail(thread, mark), ns);
	if (step.place && likely(ns == step.now - thread->since))
		*step.place = place;
	return true;
}

u64 kst_ledger_move_again(struct kst_ledger *ledger, struct kst_thread *thread, u64 now,
			  enum kst_bucket next, enum kst_bucket cpu_as, u32 why);

/*
 * Makes the owner's @step, and returns the mark that @thread had. It happens at that mark if that is
 * later. Owner only.
 */
static __always_inline u64 kst_ledger_move(struct kst_ledger *ledger, struct kst_thread *thread,
					   struct kst_step step)
{
	u64 mark = smp_load_acquire(&thread->mark); /* before the row */
	struct kst_history *history = READ_ONCE(thread->history);
	u64 now = step.now;

	step.now = max(now, kst_mark_time(mark));
	/* Two copies of the step, so that the common one asks for a history only here. */
	if (unlikely(history)) {
		step.history = history;
		if (likely(kst_ledger_step(ledger, thread, mark, step)))
			return mark;
	} else if (likely(kst_ledger_step(ledger, thread, mark, step))) {
		return mark;
	}
	return kst_ledger_move_again(ledger, thread, now, step.next, step.cpu_as, step.why);
}

/* Ends the present wait or stay on a CPU, and begins the next. Owner, with interrupts off. */
static __always_inline struct kst_interval
kst_ledger_turn(struct kst_ledger *ledger, struct kst_thread *thread, struct kst_step step)
{
	struct kst_interval ended = {};
	u64 end;

	step.place = &ended.place;
	ended.mark = kst_ledger_move(ledger, thread, step);
	end = max(step.now, kst_mark_time(ended.mark));
	ended.ns = end - thread->since;
	ended.bucket = kst_mark_bucket(ended.mark);
	ended.partial = thread->partial;
	WRITE_ONCE(thread->since, end);
	thread->partial = false;
	return ended;
}

/*
 * The bucket of a running thread. An exception is not among them, since one that
 * fails has no end: its time counts as cpu_fault only in hindsight.
 */
static inline enum kst_bucket kst_running_bucket(const struct kst_thread *thread)
{
	if (likely(!thread->amid))
		return KST_CPU;
	if (thread->spin_depth || thread->lock_spins)
		return KST_CPU_SPIN;
	if (thread->reclaim_depth)
		return KST_CPU_RECLAIM;
	return thread->fault == KST_FAULT_GUP ? KST_CPU_FAULT : KST_CPU;
}

/* The kst_why() that goes with that. */
static inline u32 kst_running_why(const struct kst_thread *thread)
{
	if (likely(!thread->amid))
		return 0;
	if (thread->spin_depth || thread->lock_spins)
		return thread->lock_why;
	if (thread->softirq && thread->softirq_object)
		return kst_why(KST_FOR_SOFTIRQ, thread->softirq_object);
	return thread->reclaim_depth ? thread->reclaim_why : 0;
}

/* The bucket of a thread that blocks, where @innermost is all that its task shows. */
static inline enum kst_bucket kst_blocked_bucket(const struct kst_thread *thread,
						 enum kst_bucket innermost)
{
	if (thread->lock)
		return KST_LOCK;
	return thread->reclaim_depth ? KST_RECLAIM : innermost;
}

/* Call after changing what a running thread is in the middle of. Owner only. */
static inline void kst_ledger_update(struct kst_ledger *ledger, struct kst_thread *thread, u64 now,
				     enum kst_bucket cpu_as)
{
	/* The scheduler takes locks on behalf of a thread that it has already switched out. */
	if (!kst_is_running(kst_thread_bucket(thread)))
		return;
	if ((ledger && ledger->plain) || READ_ONCE(kst_tracing))
		kst_ledger_move(ledger, thread,
				(struct kst_step){ now, kst_running_bucket(thread), cpu_as,
						   .why = kst_running_why(thread) });
	else
		kst_ledger_move(ledger, thread,
				(struct kst_step){ now, kst_running_bucket(thread), cpu_as,
						   .is_bare = true });
}

#endif
