// SPDX-License-Identifier: GPL-2.0
/*
 * Writers in any context reserve whole units with one cmpxchg, and never wait
 * for each other. A copy that starts near the end runs on into spare room, so
 * each is in one piece. Whether it is finished is kept apart from the data,
 * which programs control.
 */
#include <linux/sizes.h>
#include <linux/uaccess.h>

#include "stream.h"

#define UNIT 512
#define NR_UNITS (SZ_4M / UNIT)
#define RESERVE_TRIES 16

struct kst_ring {
	/* In units, and never wrapped. */
	u64 head;
	u64 tail ____cacheline_aligned;
	struct mutex read_lock; /* for the tail */
	/* For a finished copy's first unit, how many it takes; else 0. */
	u16 finished[NR_UNITS];
	u8 data[NR_UNITS * UNIT + sizeof(struct kst_copy) +
		KST_COPY_MAX_BYTES] ____cacheline_aligned;
};

static size_t bytes_for(size_t nr_words)
{
	return sizeof(struct kst_copy) + nr_words * sizeof(u64);
}

/* Free it with kst_free(). */
struct kst_ring *kst_ring_new(void)
{
	struct kst_ring *ring = kst_alloc(1, sizeof(*ring));

	if (ring)
		mutex_init(&ring->read_lock);
	return ring;
}

/* NULL if there is no room. */
struct kst_copy *kst_ring_reserve(struct kst_ring *ring, size_t nr_words)
{
	u64 units = DIV_ROUND_UP(bytes_for(nr_words), UNIT);

	for (int i = 0; i < RESERVE_TRIES; i++) {
		/* Pairs with the release in kst_ring_read(). */
		u64 tail = smp_load_acquire(&ring->tail);
		u64 head = READ_ONCE(ring->head);

		if (head + units - tail > NR_UNITS)
			break;
		if (cmpxchg(&ring->head, head, head + units) == head)
			return (void *)ring->data + head % NR_UNITS * UNIT;
	}
	return NULL;
}

void kst_ring_commit(struct kst_ring *ring, struct kst_copy *copy, size_t nr_reserved)
{
	/* Pairs with the acquire in kst_ring_read(). */
	smp_store_release(&ring->finished[((u8 *)copy - ring->data) / UNIT],
			  DIV_ROUND_UP(bytes_for(nr_reserved), UNIT));
}

bool kst_ring_is_crowded(const struct kst_ring *ring)
{
	return READ_ONCE(ring->head) - READ_ONCE(ring->tail) > NR_UNITS / 2;
}

/* As many whole copies as are there and fit. Process context. */
ssize_t kst_ring_read(struct kst_ring *ring, char __user *buffer, size_t size)
{
	ssize_t done = 0;

	if (mutex_lock_killable(&ring->read_lock))
		return -EINTR;
	for (;;) {
		size_t first = ring->tail % NR_UNITS;
		const struct kst_copy *copy = (void *)ring->data + first * UNIT;
		u16 units = smp_load_acquire(&ring->finished[first]); /* see kst_ring_commit() */
		size_t bytes = units ? bytes_for(copy->nr_words) : 0;

		if (!bytes || bytes > size - done)
			break;
		if (copy_to_user(buffer + done, copy, bytes)) {
			done = done ?: -EFAULT;
			break;
		}
		done += bytes;
		WRITE_ONCE(ring->finished[first], 0);
		/* The units are read before a writer can have them. */
		smp_store_release(&ring->tail, ring->tail + units);
	}
	mutex_unlock(&ring->read_lock);
	return done;
}
