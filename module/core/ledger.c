// SPDX-License-Identifier: GPL-2.0
/* The parts of the ledger that are off the probes' common path. */
#include "ledger.h"

#define FLUSH_TRIES 8
#define MOVE_TRIES 1024

#define SPILLED_LOCKS 512
#define MIN_NAMES 256u
#define NAME_SHAPE ((struct kst_shape){ .keys = 2 })

/* @tallies has a bit for each enum kst_tally_id to collect. Destroy it even on failure. */
int kst_ledger_init(struct kst_ledger *ledger, u32 max_threads, u32 max_stacks,
		    unsigned long tallies)
{
	const struct {
		struct kst_shape shape;
		u32 slots;
	} plan[KST_NR_TALLIES] = {
		[KST_WAITS] = { KST_WAIT_SHAPE, max(max_stacks, max_threads) * 8 },
		[KST_WAKES] = { KST_WAKE_SHAPE, max(max_stacks, max_threads) * 2 },
		[KST_PREEMPTORS] = { KST_PREEMPTOR_SHAPE, max_threads * 2 },
		[KST_LOCK_WAITS] = { KST_LOCK_SHAPE, max_threads },
		[KST_SPILLED_LOCKS] = { KST_LOCK_SHAPE, SPILLED_LOCKS },
		[KST_HOLDERS] = { KST_HOLDER_SHAPE, max_threads / 4 },
		[KST_FUTEXES] = { KST_FUTEX_SHAPE, max_threads },
		[KST_SAMPLES] = { KST_SAMPLE_SHAPE, max(max_stacks, max_threads) * 4 },
		[KST_CAUSES] = { KST_CAUSE_SHAPE, max(max_threads, MIN_NAMES) * 2 },
		[KST_OWNERS] = { KST_OWNER_SHAPE, max_threads / 4 },
		[KST_DIRTIERS] = { KST_DIRTIER_SHAPE, max_threads / 4 },
	};
	int err = kst_rows_init(&ledger->rows, max_threads);

	ledger->start = KST_NEVER;
	ledger->end = KST_NEVER;
	ledger->blames = tallies & BIT(KST_FUTEXES) ? BIT(KST_FUTEX) : 0;
	if (tallies & (BIT(KST_WAKES) | BIT(KST_PREEMPTORS)))
		ledger->blames = BIT(KST_NR_BUCKETS) - BIT(KST_FIRST_REASON);
	ledger->worst_floor = KST_NEVER;
	for (int i = 0; i < KST_NR_TALLIES && !err; i++)
		if (tallies & BIT(i))
			err = kst_tally_init(&ledger->tallies[i], plan[i].shape, plan[i].slots);
	if (!err && tallies & BIT(KST_CAUSES)) {
		ledger->plain = kst_alloc(ledger->rows.count, sizeof(*ledger->plain));
		err = ledger->plain ? 0 : -ENOMEM;
	}
	if (!err && tallies & (BIT(KST_WAITS) | BIT(KST_SAMPLES)))
		err = kst_tally_init(&ledger->names, NAME_SHAPE, max(max_threads, MIN_NAMES));
	if (err || !(tallies & (BIT(KST_WAITS) | BIT(KST_LOCK_WAITS))))
		return err;

	ledger->worst_floor = 0;
	ledger->worst = kst_alloc(1, sizeof(*ledger->worst));
	return ledger->worst ? 0 : -ENOMEM;
}

/*
 * An annex takes the waits that are still going on when an open window is read.
 * It shares the window's edges and rows, and has empty tallies of its own.
 * Destroy it even on failure.
 */
int kst_ledger_init_annex(struct kst_ledger *annex, const struct kst_ledger *ledger,
			  unsigned long tallies)
{
	int err = 0;

	*annex = *ledger;
	memset(annex->tallies, 0, sizeof(annex->tallies));
	annex->outliers = NULL;
	annex->worst = kst_alloc(1, sizeof(*annex->worst));
	for (int i = 0; i < KST_NR_TALLIES && !err; i++) {
		const struct kst_tally *tally = &ledger->tallies[i];

		if (tallies & BIT(i) && tally->entries)
			err = kst_tally_init(&annex->tallies[i], tally->shape, tally->mask + 1);
	}
	return annex->worst ? err : -ENOMEM;
}

void kst_ledger_destroy_annex(struct kst_ledger *annex)
{
	for (int i = 0; i < KST_NR_TALLIES; i++)
		kst_tally_destroy(&annex->tallies[i]);
	kst_free(annex->worst);
}

void kst_ledger_destroy(struct kst_ledger *ledger)
{
	kst_ledger_destroy_annex(ledger);
	kst_tally_destroy(&ledger->names);
	kst_free(ledger->plain);
	kst_rows_destroy(&ledger->rows);
}

/* Keeps the time of a wait that the tally has no room for. */
static void keep_unsorted(struct kst_ledger *ledger, u64 place, u64 ns)
{
	struct kst_row *row = &ledger->rows.row[kst_place_row(place)];

	atomic64_add(ns, &row->unsorted_ns[kst_place_bucket(place) - KST_FIRST_REASON]);
	kst_count(KST_LOST_WAITS);
}

/* A lock that has no room of its own is summed by caller. */
static void spill_lock(struct kst_ledger *ledger, struct kst_lock_entry entry)
{
	entry.place = kst_place(KST_NO_ROW, KST_LOCK, 0);
	entry.addr = 0;
	kst_tally_add(&ledger->tallies[KST_SPILLED_LOCKS], KST_LOCK_SHAPE, &entry);
}

static void spill_samples(struct kst_ledger *ledger, const struct kst_sample_entry *entry)
{
	u8 event = kst_kind_source(entry->kind);

	atomic64_add(entry->weight, &ledger->lost_samples[event].weight);
	atomic64_add(entry->count, &ledger->lost_samples[event].count);
}

/* Keeps what can be kept of an entry that its tally has no room for. Any context. */
void kst_ledger_overflow(struct kst_ledger *ledger, enum kst_tally_id id, const void *entry)
{
	static const enum kst_count counters[KST_NR_TALLIES] = {
		[KST_WAKES] = KST_LOST_WAKERS,	   [KST_PREEMPTORS] = KST_LOST_PREEMPTORS,
		[KST_LOCK_WAITS] = KST_LOST_LOCKS, [KST_HOLDERS] = KST_LOST_HOLDERS,
		[KST_FUTEXES] = KST_LOST_FUTEXES,  [KST_SAMPLES] = KST_LOST_SAMPLES,
		[KST_CAUSES] = KST_LOST_CAUSES,	   [KST_OWNERS] = KST_LOST_OWNERS,
		[KST_DIRTIERS] = KST_LOST_OWNERS,
	};
	const struct kst_wait_entry *wait = entry;

	if (id == KST_WAITS) {
		keep_unsorted(ledger, wait->place, wait->ns);
		return;
	}
	if (id == KST_LOCK_WAITS)
		spill_lock(ledger, *(const struct kst_lock_entry *)entry);
	if (id == KST_SAMPLES)
		spill_samples(ledger, entry);
	kst_count(counters[id]);
}

/* Any context. */
void kst_ledger_add_wait(struct kst_ledger *ledger, u64 place, u64 detail, u64 ns, u64 count)
{
	kst_ledger_add(ledger, KST_WAITS, KST_WAIT_SHAPE,
		       &(struct kst_wait_entry){ place, detail, ns, count });
}

/* A program can wait at any number of addresses, which must not crowd out the causes. Any context. */
void kst_ledger_add_cause(struct kst_ledger *ledger, struct kst_cause_entry *entry)
{
	struct kst_tally *tally = &ledger->tallies[KST_CAUSES];
	enum kst_cause cause = kst_why_cause(entry->what);

	if ((cause != KST_FOR_CONDITION || !kst_tally_crowded(tally)) &&
	    kst_tally_add(tally, KST_CAUSE_SHAPE, entry))
		return;
	if (kst_why_object(entry->what))
		kst_count(KST_LOST_OBJECTS);
	entry->what = cause;
	kst_ledger_add(ledger, KST_CAUSES, KST_CAUSE_SHAPE, entry);
}

void kst_ledger_add_stretch(struct kst_ledger *ledger, u64 place, u64 what, u64 ns, bool woken)
{
	kst_ledger_add_cause(ledger,
			     &(struct kst_cause_entry){ place, what, ns, 1, woken ? ns : 0, ns });
}

/* Books @ns of a stretch that the walker cuts, or has cut. It counts once it @ends. Any context. */
void kst_ledger_book_piece(struct kst_ledger *ledger, struct kst_thread *thread, u64 place,
			   u64 what, u64 now, u64 ns, bool ends)
{
	u64 since = max(READ_ONCE(thread->since), READ_ONCE(thread->cause_since));
	u64 length = max(ns, kst_ledger_clip(ledger, kst_booked_from(ledger, thread, since), now));
	enum kst_bucket bucket = kst_place_bucket(place);
	bool woken = ends && READ_ONCE(thread->by_thread);

	if (ends)
		WRITE_ONCE(thread->cause_since, now);
	if (ns && what)
		kst_ledger_add_cause(ledger,
				     &(struct kst_cause_entry){ place, what, ns, ends,
								woken ? length : 0, length });
	else if (ns && bucket < KST_PLAIN_BUCKETS)
		kst_plain_book(&ledger->plain[kst_place_row(place)][bucket], length, ends);
}

/*
 * For an owner that the walker beat to the mark. The walker needs another whole pass to win again.
 * If it does so every time, the move is lost, and the time stays in the bucket before. Owner only.
 */
u64 kst_ledger_move_again(struct kst_ledger *ledger, struct kst_thread *thread, u64 now,
			  enum kst_bucket next, enum kst_bucket cpu_as, u32 why)
{
	u64 mark;

	for (int i = 0; i < MOVE_TRIES; i++) {
		struct kst_step step = { .next = next, .cpu_as = cpu_as, .why = why };

		step.history = READ_ONCE(thread->history);
		mark = smp_load_acquire(&thread->mark); /* before the row */
		step.now = max(now, kst_mark_time(mark));
		if (kst_ledger_step(ledger, thread, mark, step))
			return mark;
	}
	kst_count(KST_LOST_MOVES);
	return mark;
}

/* Says what @thread has really been in since @mark, unless its owner has moved it meanwhile. */
void kst_ledger_correct(struct kst_thread *thread, u64 mark, enum kst_bucket bucket)
{
	kst_ledger_step(NULL, thread, mark,
			(struct kst_step){ kst_mark_time(mark), bucket, .by_walker = true });
}

/*
 * Says that the wait with that @mark has been for @why since @at, and gives the new mark. False if
 * another writer has moved the thread meanwhile. Owner or walker.
 */
bool kst_ledger_recause(struct kst_ledger *ledger, struct kst_thread *thread, u64 *mark, u64 at,
			u32 why)
{
	struct kst_step step = { max(at, kst_mark_time(*mark)), kst_mark_bucket(*mark),
				 KST_AS_MARKED, why, .by_walker = true };

	if (!kst_ledger_step(ledger, thread, *mark, step))
		return false;
	*mark = kst_mark(step.now, step.next) | KST_HINDSIGHT << KST_BUCKET_BITS;
	return true;
}

/* False if the owner moved the thread meanwhile. */
static bool try_flush(struct kst_ledger *ledger, struct kst_thread *thread, u64 now, bool last,
		      struct kst_interval *so_far)
{
	/* What is read from here on belongs to this mark if the step succeeds. */
	u64 mark = smp_load_acquire(&thread->mark);
	enum kst_bucket bucket = kst_mark_bucket(mark);
	u64 length = kst_wait_length(thread, now);
	struct kst_step step = { now, bucket, KST_AS_MARKED, .by_walker = true, .ends_wait = last };

	if (kst_mark_time(mark) >= now)
		return true;
	/* It may yet grow long enough to deserve its stack. */
	if (!last && thread->row && kst_is_waiting(bucket) && ledger->tallies[KST_WAITS].entries &&
	    length < READ_ONCE(ledger->min_ns))
		return true;
	if (!kst_ledger_step(ledger, thread, mark, step))
		return false;
	*so_far = (struct kst_interval){ length, mark, bucket, .why = kst_mark_why(thread, mark) };
	return true;
}

/*
 * Books @thread up to @now, in the bucket that it is in; @last if its row is
 * about to close. An owner that wins the race has booked it itself, and then
 * the interval that is returned is no wait. Walker only.
 */
struct kst_interval kst_ledger_flush(struct kst_ledger *ledger, struct kst_thread *thread, u64 now,
				     bool last)
{
	struct kst_interval so_far = {};

	for (int i = 0; i < FLUSH_TRIES; i++)
		if (try_flush(ledger, thread, now, last, &so_far))
			break;
	return so_far;
}

/*
 * One more than the slot of @thread's name among the window's. If it has none, 0 stands for the
 * last name of its row.
 */
static u32 name_id(struct kst_ledger *ledger, const struct kst_thread *thread, u32 row)
{
	union kst_name name = kst_name_field(thread->who.comm);
	struct kst_tally *names = &ledger->names;
	u64 *end;

	if (!names->entries || row < KST_FIRST_ROW)
		return 0;
	end = (u64 *)kst_tally_find(names, NAME_SHAPE, name.words);
	return end ? (end - names->entries) / NAME_SHAPE.keys : 0;
}

static void set_name(struct kst_thread *thread, u32 id)
{
	for (size_t i = 0; i < ARRAY_SIZE(thread->details); i++)
		WRITE_ONCE(thread->details[i].name, id);
}

/* Call once @thread has its new name. Any context. */
void kst_ledger_rename(struct kst_ledger *ledger, struct kst_thread *thread)
{
	u32 row = READ_ONCE(thread->row);

	if (row < KST_FIRST_ROW)
		return;
	if (!kst_thread_name(thread) && ledger->names.entries)
		kst_count(KST_LOST_NAMES);
	set_name(thread, name_id(ledger, thread, row));
	kst_rows_label(&ledger->rows, row, thread);
}

/*
 * Gives @thread a row from @now on: the one that it had, if it comes back.
 * The walker, or the owner of an unpublished thread.
 */
void kst_ledger_join(struct kst_ledger *ledger, struct kst_thread *thread, u64 now)
{
	u32 row = thread->own_row ?: kst_rows_take(&ledger->rows, thread);

	WRITE_ONCE(thread->own_row, row);
	set_name(thread, name_id(ledger, thread, row));
	kst_rows_label(&ledger->rows, row, thread);
	if (row != KST_LOST_ROW)
		ledger->rows.row[row].joined = now;
	kst_ledger_flush(ledger, thread, now, false);
	/* An owner that sees the row has a mark that leaves out the time before. */
	smp_store_release(&thread->row, row);
}
