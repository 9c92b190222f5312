// SPDX-License-Identifier: GPL-2.0
#include "queue.h"

#define COUNT_BITS 20
#define COUNT_MASK (BIT(COUNT_BITS) - 1)
#define WAYS 8
#define ENTER_TRIES 16
#define TAKE_TRIES 32
#define READ_TRIES 8
#define READING_SHIFT 10

static u64 ticket_of(const void *lock)
{
	return (u64)(unsigned long)lock >> 2 << COUNT_BITS;
}

/* The lock's queue, or else one that is not in use. */
static struct kst_queue *find(struct kst_queue *queues, u64 ticket)
{
	u32 home = kst_hash_slot(kst_hash_add(0, ticket >> COUNT_BITS), KST_QUEUES - 1);
	struct kst_queue *unused = NULL;

	for (u32 way = 0; way < WAYS; way++) {
		struct kst_queue *queue = &queues[(home + way) % KST_QUEUES];
		u64 seen = READ_ONCE(queue->ticket);

		if ((seen & ~COUNT_MASK) == ticket)
			return queue;
		if (!unused && !(seen & COUNT_MASK))
			unused = queue;
	}
	return unused;
}

/* Joins the lock's waiters, who then number @waiters. NULL if there is no room. */
struct kst_queue *kst_queue_enter(struct kst_queue *queues, const void *lock, u32 *waiters)
{
	u64 ticket = ticket_of(lock);

	for (int i = 0; i < ENTER_TRIES; i++) {
		struct kst_queue *queue = find(queues, ticket);
		u64 seen;

		if (!queue)
			break;
		seen = READ_ONCE(queue->ticket);
		*waiters = (seen & COUNT_MASK) + 1;
		if (*waiters > 1 && (seen & ~COUNT_MASK) != ticket)
			continue;
		if (cmpxchg(&queue->ticket, seen, ticket | *waiters) != seen)
			continue;
		/* Another CPU may be at work on the segment, which only its taker may change. */
		if (*waiters == 1)
			WRITE_ONCE(queue->is_stale, true);
		return queue;
	}
	*waiters = 1;
	kst_count(KST_LOST_LOCK_QUEUES);
	return NULL;
}

void kst_queue_leave(struct kst_queue *queue)
{
	atomic64_add(-1, (atomic64_t *)&queue->ticket);
}

u32 kst_queue_length(const struct kst_queue *queue)
{
	return READ_ONCE(queue->ticket) & COUNT_MASK;
}

/* False if another CPU is at work on it, or it has passed to another lock. */
bool kst_queue_take(struct kst_queue *queue, const void *lock)
{
	for (int i = 0; i < TAKE_TRIES; i++) {
		if (READ_ONCE(queue->taken) || cmpxchg(&queue->taken, 0, 1))
			continue;
		if ((READ_ONCE(queue->ticket) & ~COUNT_MASK) != ticket_of(lock)) {
			kst_queue_release(queue);
			break;
		}
		if (READ_ONCE(queue->is_stale)) {
			kst_queue_open(queue, NULL, false, 0);
			WRITE_ONCE(queue->is_stale, false);
		}
		return true;
	}
	return false;
}

void kst_queue_release(struct kst_queue *queue)
{
	/* Pairs with the cmpxchg in kst_queue_take(). */
	smp_store_release(&queue->taken, 0);
}

void kst_queue_read(const struct kst_queue *queue, struct kst_queue_reading *reading)
{
	for (int i = 0; i <= KST_UNKNOWN; i++)
		reading->held[i] = READ_ONCE(queue->held_ns[i]) >> READING_SHIFT;
}

/* The thread's totals as of @now. */
static bool read_history(const struct kst_thread *thread, u64 now, u64 ns[KST_NR_BUCKETS])
{
	const struct kst_history *history = READ_ONCE(thread->history);

	for (int try = 0; history && try < READ_TRIES; try++) {
		/* Pairs with the release in kst_history_end(). */
		u32 sequence = smp_load_acquire(&history->sequence);
		enum kst_bucket bucket = kst_thread_bucket(thread);

		for (int i = 0; i < KST_NR_BUCKETS; i++)
			ns[i] = READ_ONCE(history->ns[i]);
		if (bucket != KST_UNKNOWN)
			ns[bucket] += now - READ_ONCE(history->time);
		/* The totals are read before the second look. */
		smp_rmb();
		if (sequence % 2 == 0 && sequence == READ_ONCE(history->sequence))
			return true;
	}
	return false;
}

/* Begins a segment. @holder may be NULL. */
void kst_queue_open(struct kst_queue *queue, const struct kst_thread *holder, bool waits, u64 now)
{
	if (holder && !read_history(holder, now, queue->holder_ns))
		holder = NULL;
	WRITE_ONCE(queue->holder, holder);
	queue->has_readers = false;
	if (!holder)
		return;
	queue->since = now;
	queue->holder_serial = holder->serial;
	queue->holder_waits = waits;
}

/*
 * Turns two readings into shares of at most @length. A share can come out below
 * zero: clocks differ between CPUs, and CPU time becomes cpu_fault in hindsight.
 */
static bool subtract(u64 ns[KST_NR_BUCKETS], const u64 before[KST_NR_BUCKETS], u64 length)
{
	int largest = 0;
	u64 sum = 0;

	for (int i = 0; i < KST_NR_BUCKETS; i++) {
		s64 share = ns[i] - before[i];

		ns[i] = share > 0 ? share : 0;
		sum += ns[i];
		if (ns[i] > ns[largest])
			largest = i;
	}
	if (sum <= length)
		return true;
	if (sum - length > length || sum - length > ns[largest])
		return false;
	ns[largest] -= sum - length;
	return true;
}

/* A tenure that a later, longer one follows is the longest in no wait, and can go. */
static void note_tenure(struct kst_queue *queue, const struct kst_thread *holder, u64 now)
{
	struct kst_tenure tenure = { queue->since, now, holder->who };

	while (queue->nr_tenures) {
		const struct kst_tenure *last = &queue->tenures[queue->nr_tenures - 1];

		if (last->to == tenure.from && last->who.pid == tenure.who.pid)
			tenure.from = last->from;
		else if (last->to - last->from > now - tenure.from &&
			 queue->nr_tenures < KST_TENURES)
			break;
		queue->nr_tenures--;
	}
	queue->tenures[queue->nr_tenures++] = tenure;
}

/* Where the holder last blocked for the reason that took it longest, if any did. */
static u32 blocked_at(const struct kst_thread *holder, const u64 ns[KST_NR_BUCKETS])
{
	const struct kst_history *history = READ_ONCE(holder->history);
	enum kst_bucket longest = KST_FIRST_BLOCKED;

	for (int i = KST_FIRST_BLOCKED + 1; i < KST_NR_BUCKETS; i++)
		if (ns[i] > ns[longest])
			longest = i;
	if (!ns[longest] || !history)
		return KST_STACK_LOST;
	if (kst_thread_bucket(holder) == longest)
		return READ_ONCE(holder->stack);
	return READ_ONCE(history->last_stack[longest - KST_FIRST_BLOCKED]);
}

/* Turns shares of @length into shares of @waited. */
static void scale(u64 ns[KST_NR_BUCKETS + 1], u64 waited, u64 length)
{
	if (waited % length == 0) {
		waited /= length;
		length = 1;
	}
	while (length >> 16) {
		waited >>= 1;
		length >>= 1;
	}
	for (int i = 0; i <= KST_UNKNOWN; i++)
		ns[i] = ns[i] / length * waited + ns[i] % length * waited / length;
}

/* What the segment's holder has done in it, if that can be told. */
static bool read_segment(const struct kst_queue *queue, u64 now, u64 ns[KST_NR_BUCKETS + 1])
{
	ns[KST_UNKNOWN] = 0;
	return queue->holder->serial == queue->holder_serial &&
	       read_history(queue->holder, now, ns) &&
	       subtract(ns, queue->holder_ns, now - queue->since);
}

/* @entry has what @holder did. Selected threads have @waited that long for it in the window. */
static void close_segment(struct kst_ledger *ledger, struct kst_queue *queue,
			  const struct kst_thread *holder, struct kst_holder_entry *entry, u64 now,
			  u64 waited)
{
	note_tenure(queue, holder, now);
	for (int i = 0; i <= KST_UNKNOWN; i++)
		WRITE_ONCE(queue->held_ns[i], queue->held_ns[i] + entry->ns[i]);
	if (!waited || !ledger || !ledger->tallies[KST_HOLDERS].entries)
		return;
	entry->place = kst_place(KST_NO_ROW, KST_LOCK, blocked_at(holder, entry->ns));
	entry->holder = kst_party(&holder->who);
	scale(entry->ns, waited, now - queue->since);
	kst_ledger_add(ledger, KST_HOLDERS, KST_HOLDER_SHAPE, entry);
}

static u64 waited_in(const struct kst_ledger *ledger, u64 from, u64 to, int selected)
{
	return ledger && selected > 0 ? kst_ledger_clip(ledger, from, to) * selected : 0;
}

/* Closes the segment, whose holder has been confirmed, for @selected waiters. */
void kst_queue_credit(struct kst_ledger *ledger, struct kst_queue *queue, const void *lock, u64 now,
		      int selected)
{
	struct kst_holder_entry entry;

	if (now <= queue->since || !read_segment(queue, now, entry.ns))
		return;
	if (queue->holder_waits) {
		/* It is blocked on this lock only for as long as its wakeup takes. */
		entry.ns[KST_RUNQ] += entry.ns[KST_LOCK];
		entry.ns[KST_LOCK] = 0;
		selected -= queue->holder->selected;
	}
	entry.addr = (unsigned long)lock;
	close_segment(ledger, queue, queue->holder, &entry, now,
		      waited_in(ledger, queue->since, now, selected));
}

/* Begins a segment of readers. The lock has @named the last to take it, who may have left it since. */
void kst_queue_open_readers(struct kst_queue *queue, const struct kst_thread *named, u64 now)
{
	kst_queue_open(queue, named, false, now);
	queue->has_readers = true;
	queue->waited_ns = 0;
	queue->since = now;
	queue->summed = now;
}

/* Call before the number of @selected waiters changes, and before the segment closes. */
void kst_queue_sum_readers(struct kst_ledger *ledger, struct kst_queue *queue, u64 now,
			   int selected)
{
	queue->waited_ns += waited_in(ledger, queue->summed, now, selected);
	queue->summed = now;
}

/* Closes a segment of readers, of which @reader was the last to let go. */
void kst_queue_credit_reader(struct kst_ledger *ledger, struct kst_queue *queue, const void *lock,
			     u64 now, const struct kst_thread *reader)
{
	struct kst_holder_entry entry;

	if (now <= queue->since)
		return;
	if (reader != queue->holder || !read_segment(queue, now, entry.ns))
		entry = (struct kst_holder_entry){ .ns[KST_UNKNOWN] = now - queue->since };
	entry.addr = (unsigned long)lock;
	close_segment(ledger, queue, reader, &entry, now, queue->waited_ns);
}

/* Who held the lock longest in a wait, and the bucket that its holders were in most. */
struct kst_holding kst_queue_holding(const struct kst_queue *queue,
				     const struct kst_queue_reading *reading, u32 waiter_pid,
				     u64 from, u64 to)
{
	struct kst_holding holding = KST_NO_HOLDING;
	u64 length = (to - from) >> READING_SHIFT;
	u64 known = 0, most = 0, longest = 0;

	for (int i = 0; i <= KST_UNKNOWN; i++) {
		u32 share = (queue->held_ns[i] >> READING_SHIFT) - reading->held[i];

		known += share;
		if (share > most) {
			most = share;
			holding.state = i;
		}
	}
	/* Readings wrap after an hour. */
	if (length >> 32 || known + most < length)
		return KST_NO_HOLDING;

	for (u32 i = 0; i < queue->nr_tenures; i++) {
		const struct kst_tenure *tenure = &queue->tenures[i];
		u64 start = max(tenure->from, from);

		if (tenure->to > start + longest && tenure->who.pid != waiter_pid) {
			longest = tenure->to - start;
			holding.holder = tenure->who;
		}
	}
	return longest ? holding : KST_NO_HOLDING;
}
