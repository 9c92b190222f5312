// SPDX-License-Identifier: GPL-2.0
/* Slots that pass from one CPU to another: lock queues, requests in flight, and the worst stalls. */
#include <pthread.h>

#include "core/inflight.h"
#include "core/queue.h"
#include "unit.h"

#define CPUS 4
#define ROUNDS 20000

static struct kst_ledger *ledger;
static struct kst_queue queues[KST_QUEUES];
static struct kst_inflight requests;
static struct kst_history histories[CPUS];
static struct kst_thread threads[CPUS];
static u64 request_owners[CPUS];
static u64 locks[2];
static u64 clock_ns;

static u64 now(void)
{
	return __atomic_add_fetch(&clock_ns, 2000, __ATOMIC_RELAXED);
}

/* Cuts a segment, for which it reads the history of a thread that is on the move. */
static void wait_for_lock(struct kst_thread *self)
{
	const u64 *lock = &locks[below(2)];
	struct kst_queue_reading reading;
	struct kst_queue *queue;
	u64 from = now();
	u32 waiters;

	kst_ledger_turn(NULL, self,
			(struct kst_step){ from, below(KST_NR_BUCKETS), KST_CPU, .why = 0 });
	queue = kst_queue_enter(queues, lock, &waiters);
	CHECK_RANGE(waiters, 1, CPUS + 1);
	if (!queue)
		return;
	kst_queue_read(queue, &reading);
	if (kst_queue_take(queue, lock)) {
		if (queue->holder)
			kst_queue_credit(ledger, queue, lock, now(), 1);
		kst_queue_holding(queue, &reading, self->who.pid, from, now());
		kst_queue_open(queue, &threads[below(CPUS)], false, now());
		kst_queue_release(queue);
	}
	kst_queue_leave(queue);
}

static void issue_request(const struct kst_thread *self)
{
	int slot = kst_inflight_add(&requests, self);

	/* The others can move on to each slot just ahead of the search. */
	if (slot == KST_NO_SLOT)
		return;
	request_owners[slot] = self->who.pid;
	CHECK_EQ(kst_inflight_find(&requests, self), slot);
	CHECK_EQ(request_owners[slot], self->who.pid);
	kst_inflight_remove(&requests, slot);
}

static void *run_cpu(void *thread)
{
	use_seed((struct kst_thread *)thread - threads);
	for (int i = 0; i < ROUNDS; i++) {
		u64 ns = now();

		wait_for_lock(thread);
		issue_request(thread);
		kst_worst_add(ledger->worst, &(struct kst_stall){ .ns = ns, .start = ~ns });
	}
	return NULL;
}

int main(void)
{
	struct kst_queue *crowded;
	struct kst_stall stall;
	pthread_t cpus[CPUS];
	u32 waiters;

	ledger = open_ledger(64, BIT(KST_LOCK_WAITS) | BIT(KST_HOLDERS), 0);
	CHECK_EQ(kst_inflight_init(&requests, CPUS), 0);
	for (int i = 0; i < CPUS; i++)
		threads[i] = (struct kst_thread){ .who.pid = i + 1,
						  .serial = i + 1,
						  .history = &histories[i] };
	/* One queue never empties, so it credits holders even if no two threads run at once. */
	crowded = kst_queue_enter(queues, &locks[0], &waiters);
	for (int i = 0; i < CPUS; i++)
		pthread_create(&cpus[i], NULL, run_cpu, &threads[i]);
	for (int i = 0; i < CPUS; i++)
		pthread_join(cpus[i], NULL);
	kst_queue_leave(crowded);

	CHECK(atomic_read(&ledger->tallies[KST_HOLDERS].used));
	for (int i = 0; i < KST_QUEUES; i++)
		CHECK_EQ(kst_queue_length(&queues[i]), 0);
	for (int slot = 0; slot < KST_WORST_SLOTS; slot++) {
		CHECK(kst_worst_read(ledger->worst, slot, &stall));
		CHECK_EQ(stall.start, ~stall.ns);
	}

	kst_inflight_destroy(&requests);
	free_ledger(ledger);
	return 0;
}
