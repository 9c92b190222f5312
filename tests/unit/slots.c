// SPDX-License-Identifier: GPL-2.0
/* The slots grow with the threads, and two CPUs that add one task never both succeed. */
#include <pthread.h>

#include "unit.h"

#define THREADS 100000
#define HOMES (192 * 1024)
#define CONTESTED 2000

static struct kst_threads table;
static u64 tasks[THREADS];
static int claims[CONTESTED];

static struct kst_thread *add(const u64 *task)
{
	struct kst_thread *thread = kst_threads_claim(&table, task);

	if (thread)
		kst_thread_publish(thread, task);
	return thread;
}

static void *contest(void *unused)
{
	for (int i = 0; i < CONTESTED; i++)
		if (!kst_threads_find(&table, &tasks[i]) && add(&tasks[i]))
			__atomic_add_fetch(&claims[i], 1, __ATOMIC_RELAXED);
	return NULL;
}

static void bury_all(void)
{
	for (int i = 0; i < THREADS; i++) {
		struct kst_thread *thread = kst_threads_find(&table, &tasks[i]);

		CHECK(!thread || kst_threads_bury(&table, thread, &tasks[i]));
		CHECK(!kst_threads_find(&table, &tasks[i]));
	}
	kst_threads_drain(&table);
	kst_threads_recycle(&table);
	CHECK_EQ(atomic_read(&table.nr_free), table.nr_slots);
}

int main(void)
{
	pthread_t cpus[3];

	CHECK_EQ(kst_threads_init(&table, HOMES), 0);
	CHECK(!add(&tasks[0]));
	/* The second generation gets the same addresses and slots, and new serials. */
	for (u64 born = 0; born < 2 * THREADS; born += THREADS) {
		for (int i = 0; i < THREADS; i++) {
			if (!atomic_read(&table.nr_free))
				CHECK_EQ(kst_threads_grow(&table), 0);
			CHECK(add(&tasks[i]));
		}
		for (int i = 0; i < THREADS; i++)
			CHECK_EQ(kst_threads_find(&table, &tasks[i])->serial, born + i + 1);
		CHECK_RANGE(table.nr_slots, THREADS, THREADS + KST_CHUNK_SLOTS);
		bury_all();
	}

	for (int i = 0; i < 3; i++)
		pthread_create(&cpus[i], NULL, contest, NULL);
	for (int i = 0; i < 3; i++)
		pthread_join(cpus[i], NULL);
	for (int i = 0; i < CONTESTED; i++)
		CHECK_EQ(claims[i], !!kst_threads_find(&table, &tasks[i]));
	bury_all();
	kst_threads_destroy(&table);
	return 0;
}
