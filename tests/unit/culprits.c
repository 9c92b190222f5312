// SPDX-License-Identifier: GPL-2.0
/* Planted holders, preemptors and stalls come out as they went in. */
#include "core/queue.h"
#include "core/runlog.h"
#include "unit.h"

#define MS 1000000ull

/* The sum of the word at @offset, over the entries that have @key at @key_offset. */
static u64 tally_sum(const struct kst_tally *tally, size_t key_offset, u64 key, size_t offset)
{
	u64 entry[sizeof(union kst_entry) / sizeof(u64)], sum = 0;

	kst_for_each_entry(tally, slot, entry)
		if (entry[key_offset / sizeof(u64)] == key)
			sum += entry[offset / sizeof(u64)];
	return sum;
}

static u64 held(const struct kst_ledger *ledger, u32 pid, enum kst_bucket bucket)
{
	return tally_sum(&ledger->tallies[KST_HOLDERS], offsetof(struct kst_holder_entry, holder),
			 pid, offsetof(struct kst_holder_entry, ns) + bucket * sizeof(u64));
}

static void test_lock_changes_hands(void)
{
	struct kst_ledger *ledger = open_ledger(64, BIT(KST_HOLDERS), 0);
	struct kst_queue *queues = kst_alloc(KST_QUEUES, sizeof(*queues));
	struct kst_history histories[2] = {};
	struct kst_thread first = { .who.pid = 1, .serial = 1, .history = &histories[0] };
	struct kst_thread second = { .who.pid = 2, .serial = 2, .history = &histories[1] };
	struct kst_queue_reading early, late;
	struct kst_holding holding;
	struct kst_queue *queue;
	u32 lock, waiters;

	queue = kst_queue_enter(queues, &lock, &waiters);
	CHECK(kst_queue_enter(queues, &lock, &waiters) == queue);
	CHECK_EQ(waiters, 2);
	CHECK(!kst_queue_take(queue, &waiters));
	CHECK(kst_queue_take(queue, &lock));
	CHECK(!kst_queue_take(queue, &lock));

	/* Two wait from 10 ms. The first holder is in I/O from 5 to 70, and lets go at 80. */
	kst_ledger_turn(NULL, &first, (struct kst_step){ 5 * MS, KST_IO, KST_CPU, .why = 0 });
	kst_queue_open(queue, &first, false, 10 * MS);
	kst_queue_read(queue, &early);
	kst_ledger_turn(NULL, &first, (struct kst_step){ 70 * MS, KST_CPU, KST_CPU, .why = 0 });
	kst_queue_credit(ledger, queue, &lock, 80 * MS, 2);

	/* One is left. The second holder is preempted from 85 on, and the window ends at 100. */
	kst_queue_open(queue, &second, false, 80 * MS);
	kst_queue_read(queue, &late);
	kst_ledger_turn(NULL, &second,
			(struct kst_step){ 85 * MS, KST_PREEMPTED, KST_CPU, .why = 0 });
	ledger->end = 100 * MS;
	kst_queue_credit(ledger, queue, &lock, 101 * MS, 1);

	CHECK_EQ(held(ledger, 1, KST_IO), 120 * MS);
	CHECK_EQ(held(ledger, 1, KST_CPU), 20 * MS);
	CHECK_RANGE(held(ledger, 2, KST_CPU) + held(ledger, 2, KST_PREEMPTED), 20 * MS - 1000,
		    20 * MS + 1000);

	holding = kst_queue_holding(queue, &early, 3, 10 * MS, 101 * MS);
	CHECK(holding.holder.pid == 1 && holding.state == KST_IO);
	holding = kst_queue_holding(queue, &late, 3, 80 * MS, 101 * MS);
	CHECK(holding.holder.pid == 2 && holding.state == KST_PREEMPTED);
	/* Most of a wait that went on until 500 ms has no known holder. */
	CHECK_EQ(kst_queue_holding(queue, &late, 3, 80 * MS, 500 * MS).state, KST_UNKNOWN);

	/* A new first waiter leaves the holder to whoever has the queue, and the next taker drops it. */
	kst_queue_open(queue, &first, false, 500 * MS);
	while (kst_queue_length(queue))
		kst_queue_leave(queue);
	CHECK(kst_queue_enter(queues, &lock, &waiters) == queue);
	CHECK(queue->holder == &first && !kst_queue_holder(queue));
	kst_queue_release(queue);
	CHECK(kst_queue_take(queue, &lock) && !queue->holder);

	kst_free(queues);
	free_ledger(ledger);
}

static u64 preempted_by(const struct kst_ledger *ledger, u32 pid, size_t offset)
{
	return tally_sum(&ledger->tallies[KST_PREEMPTORS], offsetof(struct kst_preemptor_entry, by),
			 pid, offset);
}

/* Threads 1 and 2 take turns at 3:1, and every six turns somebody's wait ends. */
static void test_preemptors(u64 unit, bool exact)
{
	struct kst_ledger *ledger = open_ledger(64, BIT(KST_PREEMPTORS), 0);
	struct kst_runlog *log = kst_alloc(1, sizeof(*log));
	u64 now = MS, ones, twos, estimated;

	for (int wait = 0; wait < 4000; wait++) {
		u64 from = now;

		for (u32 turn = 0; turn < 6; turn++) {
			kst_runlog_push(log, now, &(struct kst_who){ .pid = 1 + turn % 2 });
			now += turn % 2 ? unit : 3 * unit;
		}
		kst_runlog_book(ledger, log, KST_FIRST_ROW, from, now, true);
	}

	ones = preempted_by(ledger, 1, offsetof(struct kst_preemptor_entry, ns));
	twos = preempted_by(ledger, 2, offsetof(struct kst_preemptor_entry, ns));
	estimated = preempted_by(ledger, 1, offsetof(struct kst_preemptor_entry, estimated_ns));
	CHECK_EQ(ones + twos, now - MS);
	CHECK_RANGE(ones * 1000 / (now - MS), exact ? 750 : 725, exact ? 750 : 775);
	CHECK_RANGE(estimated, exact ? 0 : ones / 2, exact ? 0 : ones);

	kst_free(log);
	free_ledger(ledger);
}

static void test_worst(void)
{
	struct kst_worst *worst = kst_alloc(1, sizeof(*worst));
	struct kst_stall stall;
	u64 floor = 0, kept = 0;

	/* 7919 is prime, so this is 1 to 1000 in a scrambled order. */
	for (u32 i = 0; i < 1000; i++) {
		u32 length = i * 7919 % 1000 + 1;

		if (length > floor)
			floor = kst_worst_add(worst,
					      &(struct kst_stall){ .ns = length, .tgid = length });
	}
	for (unsigned int slot = 0; slot < KST_WORST_SLOTS; slot++)
		kept += kst_worst_read(worst, slot, &stall) && stall.tgid > 1000 - KST_WORST_SHOWN;
	CHECK_EQ(kept, KST_WORST_SHOWN);
	kst_free(worst);
}

int main(void)
{
	test_lock_changes_hands();
	test_preemptors(MS, true);
	test_preemptors(1000, false);
	test_worst();
	return 0;
}
