// SPDX-License-Identifier: GPL-2.0
#include "thread.h"

int kst_threads_init(struct kst_threads *threads, u32 count)
{
	threads->homes = count;
	threads->mask = count + KST_THREAD_PROBES - 1;
	threads->keys = kst_alloc(threads->mask + 1, sizeof(*threads->keys));
	threads->slots = kst_alloc(threads->mask + 1, sizeof(*threads->slots));
	return threads->keys && threads->slots ? 0 : -ENOMEM;
}

void kst_threads_destroy(struct kst_threads *threads)
{
	kst_free(threads->keys);
	kst_free(threads->slots);
}

/* Removals leave holes, so a miss scans all the way. Misses are rare. */
struct kst_thread *kst_threads_search(const struct kst_threads *threads, const void *task, u32 home)
{
	for (u32 slot = home + 1; slot < home + KST_THREAD_PROBES; slot++)
		/* Pairs with the release in kst_threads_publish(). */
		if (smp_load_acquire(&threads->keys[slot]) == (unsigned long)task)
			return &threads->slots[slot];
	return NULL;
}

/*
 * A blank slot for a task that kst_threads_find() missed; NULL if there is no
 * room, or if another CPU is adding the same task. That other CPU involves the
 * walker, which frees no slot meanwhile, so both meet at the same free one.
 * Any context.
 */
struct kst_thread *kst_threads_claim(struct kst_threads *threads, const void *task)
{
	unsigned long busy = (unsigned long)task | KST_KEY_BUSY;
	u32 slot = kst_threads_home(threads, task);

	for (int probe = 0; probe < KST_THREAD_PROBES; probe++, slot++) {
		unsigned long key = READ_ONCE(threads->keys[slot]);

		if (key == KST_KEY_FREE)
			key = cmpxchg(&threads->keys[slot], KST_KEY_FREE, busy);
		if (key == KST_KEY_FREE) {
			threads->slots[slot] = (struct kst_thread){};
			return &threads->slots[slot];
		}
		if ((key | KST_KEY_BUSY) == busy)
			break;
	}
	return NULL;
}

/*
 * Whether the dead are about to crowd out @task. The kernel hands the same few
 * addresses to one task after another, so they pile up in one place while the
 * table is nearly empty. Any context.
 */
bool kst_threads_littered(const struct kst_threads *threads, const void *task)
{
	const unsigned long *keys = &threads->keys[kst_threads_home(threads, task)];
	u32 dead = 0, free = 0;

	for (int probe = 0; probe < KST_THREAD_PROBES; probe++) {
		unsigned long key = READ_ONCE(keys[probe]);

		dead += key == KST_KEY_DEAD;
		free += key == KST_KEY_FREE;
	}
	return 2 * dead > free;
}

void kst_threads_publish(struct kst_threads *threads, struct kst_thread *thread, const void *task)
{
	/* Whoever finds the key sees the thread filled in. */
	smp_store_release(&threads->keys[thread - threads->slots], (unsigned long)task);
}

/* Forgets @task, whose address may be reused. True for the first of several callers. */
bool kst_threads_bury(struct kst_threads *threads, struct kst_thread *thread, const void *task)
{
	unsigned long key = (unsigned long)task;

	return cmpxchg(&threads->keys[thread - threads->slots], key, KST_KEY_DEAD) == key;
}
