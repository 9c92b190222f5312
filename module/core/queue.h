/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A queue stands for one lock for as long as it has waiters. It counts them,
 * and cuts their waiting into segments at each moment that the lock's owner can
 * be looked at. A segment goes to its holder, split by that thread's history,
 * only if the holder at its start is confirmed at its end. All other time has
 * no known holder.
 *
 * Readers leave no owner to confirm. Their segment lasts until one of them lets a waiter
 * in, and goes to that one. What it did is known if the lock named it at the start.
 *
 * One CPU at a time works on the segments. Another that finds the queue taken
 * moves on: a segment is being cut at that very moment anyway.
 */
#ifndef KSTALL_CORE_QUEUE_H
#define KSTALL_CORE_QUEUE_H

#include "ledger.h"

#define KST_QUEUES 1024
#define KST_TENURES 4

struct kst_queue {
	u64 ticket; /* the lock's address, and the number of waiters */
	atomic_t selected; /* the waiters whose time a window wants */
	u32 taken;
	bool is_stale; /* the open segment is from before its first waiter came */

	/* The open segment. */
	u64 since;
	const struct kst_thread *holder; /* NULL if it is not known */
	u64 holder_serial;
	bool holder_waits; /* it has been handed the lock, but is still one of the waiters */
	u64 holder_ns[KST_NR_BUCKETS];
	/* While readers have it: the selected waiters' time in the window, summed up to @summed. */
	bool has_readers;
	u64 waited_ns;
	u64 summed;

	/* The closed ones: what their holders did, and the longest tenures, oldest first. */
	u64 held_ns[KST_NR_BUCKETS + 1];
	struct kst_tenure tenures[KST_TENURES];
	u32 nr_tenures;
} ____cacheline_aligned;

/* A waiter's reading of kst_queue.held_ns, in units of 1024 ns. */
struct kst_queue_reading {
	u32 held[KST_NR_BUCKETS + 1];
};

struct kst_holding {
	struct kst_who holder;
	enum kst_bucket state;
};

#define KST_NO_HOLDING ((struct kst_holding){ { .comm.text = "unknown" }, KST_UNKNOWN })

/* All for any context. */
struct kst_queue *kst_queue_enter(struct kst_queue *queues, const void *lock, u32 *waiters);
void kst_queue_leave(struct kst_queue *queue);
u32 kst_queue_length(const struct kst_queue *queue);
bool kst_queue_take(struct kst_queue *queue, const void *lock);
void kst_queue_release(struct kst_queue *queue);
void kst_queue_read(const struct kst_queue *queue, struct kst_queue_reading *reading);

/* The holder of the open segment as far as a glance can tell, or NULL. */
static inline const struct kst_thread *kst_queue_holder(const struct kst_queue *queue)
{
	return READ_ONCE(queue->is_stale) ? NULL : READ_ONCE(queue->holder);
}

/* These need the queue taken. */
void kst_queue_open(struct kst_queue *queue, const struct kst_thread *holder, bool waits, u64 now);
void kst_queue_credit(struct kst_ledger *ledger, struct kst_queue *queue, const void *lock, u64 now,
		      int selected);
void kst_queue_open_readers(struct kst_queue *queue, const struct kst_thread *named, u64 now);
void kst_queue_sum_readers(struct kst_ledger *ledger, struct kst_queue *queue, u64 now,
			   int selected);
void kst_queue_credit_reader(struct kst_ledger *ledger, struct kst_queue *queue, const void *lock,
			     u64 now, const struct kst_thread *reader);
struct kst_holding kst_queue_holding(const struct kst_queue *queue,
				     const struct kst_queue_reading *reading, u32 waiter_pid,
				     u64 from, u64 to);

#endif
