// SPDX-License-Identifier: GPL-2.0
#include "slots.h"

/* Each failed try means that another CPU took or gave a slot just then. */
#define TAKE_TRIES 256

/* It has no slots yet. Destroy it even on failure. */
int kst_threads_init(struct kst_threads *threads, u32 homes)
{
	threads->homes = homes;
	threads->index = kst_alloc(homes + KST_THREAD_PROBES, sizeof(void *));
	return threads->index ? 0 : -ENOMEM;
}

void kst_threads_destroy(struct kst_threads *threads)
{
	kst_free(threads->index);
	for (u32 chunk = 0; chunk < threads->nr_slots / KST_CHUNK_SLOTS; chunk++)
		kst_free(threads->chunks[chunk]);
	memset(threads, 0, sizeof(*threads));
}

/* Only takers can get in its way, and they run out of slots. */
static void give(struct kst_threads *threads, struct kst_thread *thread)
{
	struct kst_thread *first;

	WRITE_ONCE(thread->key, KST_KEY_FREE);
	do {
		first = READ_ONCE(threads->free);
		WRITE_ONCE(thread->next_free, first);
	} while (cmpxchg(&threads->free, first, thread) != first);
	atomic_inc(&threads->nr_free);
}

static struct kst_thread *take(struct kst_threads *threads)
{
	for (int try = 0; try < TAKE_TRIES; try++) {
		/* Pairs with the cmpxchg in give(). */
		struct kst_thread *first = smp_load_acquire(&threads->free);

		if (!first)
			break;
		if (cmpxchg(&threads->free, first, READ_ONCE(first->next_free)) == first) {
			atomic_dec(&threads->nr_free);
			return first;
		}
	}
	return NULL;
}

/* Adds a chunk of free slots. */
int kst_threads_grow(struct kst_threads *threads)
{
	u32 first = threads->nr_slots;
	struct kst_thread *chunk;

	if (first / KST_CHUNK_SLOTS == KST_MAX_CHUNKS)
		return -ENOMEM;
	chunk = kst_alloc(KST_CHUNK_SLOTS, sizeof(*chunk));
	if (!chunk)
		return -ENOMEM;
	threads->chunks[first / KST_CHUNK_SLOTS] = chunk;
	threads->nr_slots += KST_CHUNK_SLOTS;
	for (u32 i = KST_CHUNK_SLOTS; i--;) {
		chunk[i].slot = first + i;
		give(threads, &chunk[i]);
	}
	return 0;
}

/* Picks the slots of the dead, for kst_threads_recycle() after a grace period. */
void kst_threads_drain(struct kst_threads *threads)
{
	for (u32 slot = 0; slot < threads->nr_slots; slot++) {
		struct kst_thread *thread = kst_threads_slot(threads, slot);

		kst_relax(slot);
		if (READ_ONCE(thread->key) == KST_KEY_DEAD)
			WRITE_ONCE(thread->key, KST_KEY_DRAINING);
	}
}

void kst_threads_recycle(struct kst_threads *threads)
{
	for (u32 slot = 0; slot < threads->nr_slots; slot++) {
		struct kst_thread *thread = kst_threads_slot(threads, slot);

		kst_relax(slot);
		if (READ_ONCE(thread->key) == KST_KEY_DRAINING)
			give(threads, thread);
	}
}

/* Deaths leave holes, so a miss scans all the way. Misses are rare. */
struct kst_thread *kst_threads_search(const struct kst_threads *threads, const void *task, u32 home)
{
	for (u32 at = home + 1; at < home + KST_THREAD_PROBES; at++) {
		struct kst_thread *thread =
			smp_load_acquire(&threads->index[at]); /* as in kst_threads_find() */

		if (thread && kst_thread_key(thread) == (unsigned long)task)
			return thread;
	}
	return NULL;
}

static bool has_room(struct kst_thread *const *near)
{
	for (int i = 0; i < KST_THREAD_PROBES; i++)
		if (!READ_ONCE(near[i]))
			return true;
	return false;
}

static bool enter(struct kst_thread **near, struct kst_thread *thread)
{
	for (int i = 0; i < KST_THREAD_PROBES; i++)
		if (!READ_ONCE(near[i]) && !cmpxchg(&near[i], NULL, thread))
			return true;
	return false;
}

static void leave(struct kst_thread **near, const struct kst_thread *thread)
{
	for (int i = 0; i < KST_THREAD_PROBES; i++) {
		if (READ_ONCE(near[i]) == thread) {
			WRITE_ONCE(near[i], NULL);
			return;
		}
	}
}

/* Of two CPUs that enter one task, at least one sees the other, since a cmpxchg came first. */
static bool has_twin(struct kst_thread *const *near, const struct kst_thread *thread,
		     unsigned long busy)
{
	for (int i = 0; i < KST_THREAD_PROBES; i++) {
		const struct kst_thread *other = smp_load_acquire(&near[i]); /* as above */

		if (other && other != thread && (READ_ONCE(other->key) | KST_KEY_BUSY) == busy)
			return true;
	}
	return false;
}

/*
 * A blank slot for a task that kst_threads_find() missed. NULL if there is no room, or if another
 * CPU is adding the same task; that one may then fail too.
 */
struct kst_thread *kst_threads_claim(struct kst_threads *threads, const void *task)
{
	struct kst_thread **near = &threads->index[kst_threads_home(threads, task)];
	unsigned long busy = (unsigned long)task | KST_KEY_BUSY;
	struct kst_thread *thread = has_room(near) ? take(threads) : NULL;

	if (!thread)
		return NULL;
	WRITE_ONCE(thread->key, busy);
	if (!enter(near, thread) || has_twin(near, thread, busy)) {
		leave(near, thread);
		WRITE_ONCE(thread->key, KST_KEY_DEAD);
		return NULL;
	}

	memset((char *)thread + offsetof(struct kst_thread, mark), 0,
	       offsetof(struct kst_thread, slot) - offsetof(struct kst_thread, mark));
	thread->serial = atomic64_inc_return(&threads->serials);
	return thread;
}

/* Forgets @task, whose address may be reused. True for the first of several callers. */
bool kst_threads_bury(struct kst_threads *threads, struct kst_thread *thread, const void *task)
{
	unsigned long key = (unsigned long)task;

	if (cmpxchg(&thread->key, key, KST_KEY_DEAD) != key)
		return false;
	leave(&threads->index[kst_threads_home(threads, task)], thread);
	return true;
}
