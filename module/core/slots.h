/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The slots that hold the live threads, and an index of them by task pointer.
 *
 * Probes take slots from a list of free ones, which the walker fills: with new chunks, and with
 * the slots of the dead after a grace period. A thread that was found under RCU may therefore
 * die, but stays itself. Nor can a slot return to the list while a probe is trying to take it.
 */
#ifndef KSTALL_CORE_SLOTS_H
#define KSTALL_CORE_SLOTS_H

#include "thread.h"

#define KST_CHUNK_SLOTS 2048u
#define KST_MAX_CHUNKS 1024
#define KST_THREAD_PROBES 64

/* Keys other than a task's address. */
enum {
	KST_KEY_FREE = 0,
	KST_KEY_BUSY = 1, /* or'ed into the address while the slot is being filled */
	KST_KEY_DEAD = 2,
	KST_KEY_DRAINING = 4, /* dead, and free after the next grace period */
};

struct kst_threads {
	/* Searches run on past the last home instead of wrapping. */
	struct kst_thread **index;
	u32 homes;
	u32 nr_slots;
	struct kst_thread *chunks[KST_MAX_CHUNKS];

	struct kst_thread *free ____cacheline_aligned;
	atomic_t nr_free;
	atomic64_t serials;
};

/* Walker. */
int kst_threads_init(struct kst_threads *threads, u32 homes);
void kst_threads_destroy(struct kst_threads *threads);
int kst_threads_grow(struct kst_threads *threads);
void kst_threads_drain(struct kst_threads *threads);
void kst_threads_recycle(struct kst_threads *threads);

/* Any context, under RCU. */
struct kst_thread *kst_threads_search(const struct kst_threads *threads, const void *task,
				      u32 home);
struct kst_thread *kst_threads_claim(struct kst_threads *threads, const void *task);
bool kst_threads_bury(struct kst_threads *threads, struct kst_thread *thread, const void *task);

static inline struct kst_thread *kst_threads_slot(const struct kst_threads *threads, u32 slot)
{
	return &threads->chunks[slot / KST_CHUNK_SLOTS][slot % KST_CHUNK_SLOTS];
}

static inline void kst_thread_publish(struct kst_thread *thread, const void *task)
{
	/* Whoever finds the key sees the thread filled in. */
	smp_store_release(&thread->key, (unsigned long)task);
}

static __always_inline unsigned long kst_thread_key(const struct kst_thread *thread)
{
	/* Pairs with the release in kst_thread_publish(). */
	return smp_load_acquire(&thread->key);
}

/* NULL unless it is alive. */
static inline void *kst_thread_task(const struct kst_thread *thread)
{
	unsigned long key = kst_thread_key(thread);

	return key & (KST_KEY_BUSY | KST_KEY_DEAD | KST_KEY_DRAINING) ? NULL : (void *)key;
}

static inline u32 kst_threads_home(const struct kst_threads *threads, const void *task)
{
	return (kst_hash_add(0, (unsigned long)task) >> 32) * threads->homes >> 32;
}

static __always_inline struct kst_thread *kst_threads_find(const struct kst_threads *threads,
							   const void *task)
{
	size_t home = kst_threads_home(threads, task);
	/* Pairs with the cmpxchg that entered it. */
	struct kst_thread *thread = smp_load_acquire(&threads->index[home]);

	if (likely(thread && kst_thread_key(thread) == (unsigned long)task))
		return thread;
	return kst_threads_search(threads, task, home);
}

#endif
