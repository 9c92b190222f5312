// SPDX-License-Identifier: GPL-2.0
/* Owners and the walker work on the shared tables at once, and no time goes astray. */
#include <pthread.h>

#include "unit.h"

#define OWNERS 20
#define MOVES 30000
#define STACKS 200

static struct kst_ledger *ledger;
static struct kst_depot depot;
static struct kst_threads table;
static struct kst_thread *threads[OWNERS];
static u64 tasks[OWNERS];
static u64 clock_ns;
static int running = OWNERS;

static u64 now(void)
{
	return __atomic_add_fetch(&clock_ns, 7, __ATOMIC_RELAXED);
}

/* Stack number n is n + 1 modulo 20 frames that all derive from n. */
static u32 store_stack(u64 number)
{
	struct kst_stack stack = { .depth = number % 20 + 1 };
	unsigned long frames[20];
	u64 mix = 0;
	u32 id;

	for (int i = 0; i < stack.depth; i++) {
		frames[i] = number * 1000 + i;
		mix = kst_frames_mix(mix, frames[i]);
	}
	/* Few hashes, so that different stacks must be told apart by their frames. */
	stack.hash = kst_frames_hash(mix) % 16 * 32;
	id = kst_depot_find(&depot, stack.hash, frames, stack.depth);
	if (!id)
		id = kst_depot_add(&depot, &stack, frames);
	if (id)
		CHECK_EQ(depot.frames[kst_depot_stack(&depot, id)->first], number * 1000);
	return id;
}

/* A cause never goes with another bucket than its own, and a third of the buckets have none. */
static u32 why_for(enum kst_bucket bucket)
{
	return bucket % 3 ? kst_why(bucket, bucket * 1000) : 0;
}

static void check_causes(void)
{
	const struct kst_tally *waits = &ledger->tallies[KST_WAITS];
	struct kst_wait_entry wait;

	CHECK(atomic_read(&waits->used));
	kst_for_each_entry(waits, slot, &wait)
		CHECK_EQ(wait.detail, kst_detail(kst_detail_name(wait.detail),
						 why_for(kst_place_bucket(wait.place))));
}

static void *own(void *task)
{
	struct kst_thread *thread = kst_threads_find(&table, task);

	use_seed((u64 *)task - tasks);
	CHECK(thread == threads[seed]);
	for (int i = 0; i < MOVES; i++) {
		enum kst_bucket next = below(KST_NR_BUCKETS);

		if (kst_is_running(kst_thread_bucket(thread)))
			WRITE_ONCE(thread->stack, store_stack(below(STACKS)));
		kst_ledger_move(ledger, thread,
				(struct kst_step){ now(), next, KST_CPU, .why = why_for(next) });
	}
	__atomic_sub_fetch(&running, 1, __ATOMIC_RELEASE);
	return NULL;
}

static void flush_all(bool last)
{
	u64 time = now();

	for (int i = 0; i < OWNERS; i++)
		kst_ledger_flush(ledger, threads[i], time, last);
}

int main(void)
{
	pthread_t owners[OWNERS];

	/* Fewer rows than owners, so that some share one. */
	ledger = open_ledger(16, BIT(KST_WAITS), 0);
	CHECK_EQ(kst_depot_init(&depot, STACKS * 3 / 4, 20), 0);
	CHECK_EQ(kst_threads_init(&table, OWNERS), 0);
	CHECK_EQ(kst_threads_grow(&table), 0);

	for (int i = 0; i < OWNERS; i++) {
		threads[i] = kst_threads_claim(&table, &tasks[i]);
		CHECK(!kst_threads_claim(&table, &tasks[i]));
		kst_ledger_join(ledger, threads[i], 0);
		kst_thread_publish(threads[i], &tasks[i]);
	}
	for (int i = 0; i < OWNERS; i++)
		pthread_create(&owners[i], NULL, own, &tasks[i]);
	while (__atomic_load_n(&running, __ATOMIC_ACQUIRE))
		flush_all(false);
	for (int i = 0; i < OWNERS; i++)
		pthread_join(owners[i], NULL);
	flush_all(true);

	CHECK_EQ(total_sum(ledger), OWNERS * clock_ns);
	check_waits_add_up(ledger);
	check_causes();
	CHECK_EQ(kst_pool_used(&depot.ids), STACKS * 3 / 4);

	CHECK(kst_threads_bury(&table, threads[0], &tasks[0]));
	CHECK(!kst_threads_bury(&table, threads[0], &tasks[0]));
	CHECK(!kst_threads_find(&table, &tasks[0]));

	kst_threads_destroy(&table);
	kst_depot_destroy(&depot);
	free_ledger(ledger);
	return 0;
}
