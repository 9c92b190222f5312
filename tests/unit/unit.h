/* SPDX-License-Identifier: GPL-2.0 */
/* What the core needs in user space, checks, and seeded randomness. One test includes it once. */
#ifndef KSTALL_TEST_UNIT_H
#define KSTALL_TEST_UNIT_H

#include <stdio.h>
#include <stdlib.h>

#include "core/fold.h"
#include "core/slots.h"

#define LINE_BYTES 64

static u64 counts[KST_NR_COUNTS];
static __thread u64 seed, random_state;

void kst_count(enum kst_count which)
{
	__atomic_add_fetch(&counts[which], 1, __ATOMIC_RELAXED);
}

bool kst_tracing;

void kst_trace_step(struct kst_thread *thread, u64 mark, u64 next_mark, u64 what)
{
	abort();
}

void *kst_alloc(size_t count, size_t size)
{
	size_t bytes = (count * size / LINE_BYTES + 1) * LINE_BYTES;

	return memset(aligned_alloc(LINE_BYTES, bytes), 0, bytes);
}

void kst_free(void *memory)
{
	free(memory);
}

static inline void check_range(const char *what, int line, u64 value, u64 low, u64 high)
{
	if (value >= low && value <= high)
		return;
	printf("line %d, seed %llu: %s is %llu, not %llu to %llu\n", line, seed, what, value, low,
	       high);
	exit(1);
}

#define CHECK_RANGE(value, low, high) check_range(#value, __LINE__, value, low, high)
#define CHECK_EQ(value, expected) check_range(#value, __LINE__, value, expected, expected)
#define CHECK(condition) check_range(#condition, __LINE__, !!(condition), 1, 1)

static inline void use_seed(u64 number)
{
	seed = number;
	random_state = number;
}

static inline u64 below(u64 limit)
{
	random_state += 0x9e3779b97f4a7c15ull;
	return (kst_hash_add(kst_hash_add(0, random_state), 0) >> 16) % limit;
}

/* A window that has been open since @start. */
static inline struct kst_ledger *open_ledger(u32 size, unsigned long tallies, u64 start)
{
	struct kst_ledger *ledger = kst_alloc(1, sizeof(*ledger));

	CHECK_EQ(kst_ledger_init(ledger, size, size, tallies), 0);
	ledger->start = start;
	return ledger;
}

static inline void free_ledger(struct kst_ledger *ledger)
{
	kst_ledger_destroy(ledger);
	kst_free(ledger);
}

static inline u64 bucket_sum(const struct kst_ledger *ledger, enum kst_bucket bucket)
{
	u64 sum = 0;

	for (u32 id = 0; id < ledger->rows.count; id++)
		sum += atomic64_read(&ledger->rows.row[id].ns[bucket]);
	return sum;
}

static inline u64 total_sum(const struct kst_ledger *ledger)
{
	u64 sum = 0;

	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
		sum += bucket_sum(ledger, bucket);
	return sum;
}

/* Every row's waits, with those that found no room, add up to its buckets. */
static inline void check_waits_add_up(const struct kst_ledger *ledger)
{
	const struct kst_tally *tally = &ledger->tallies[KST_WAITS];
	u64(*sums)[KST_NR_BUCKETS] = calloc(ledger->rows.count, sizeof(*sums));
	struct kst_wait_entry wait;

	kst_for_each_entry(tally, slot, &wait)
		sums[kst_place_row(wait.place)][kst_place_bucket(wait.place)] += wait.ns;
	for (u32 id = 0; id < ledger->rows.count; id++) {
		const struct kst_row *row = &ledger->rows.row[id];

		for (int i = KST_FIRST_REASON; i < KST_NR_BUCKETS; i++)
			CHECK_EQ(sums[id][i] +
					 atomic64_read(&row->unsorted_ns[i - KST_FIRST_REASON]),
				 atomic64_read(&row->ns[i]));
	}
	free(sums);
}

#endif
