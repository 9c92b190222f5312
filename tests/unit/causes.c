// SPDX-License-Identifier: GPL-2.0
/* Causes, their objects and the releases of locks come out as they went in. */
#include "core/objects.h"
#include "core/releases.h"
#include "unit.h"

#define NR_WHYS 4
#define WAITS 200

/* Waits that a reader cuts at random, and of which some get another cause in hindsight. */
static void test_stretches(void)
{
	struct kst_ledger *ledger = open_ledger(64, BIT(KST_CAUSES), 0);
	struct kst_cause_entry planted[NR_WHYS] = {}, entry;
	struct kst_thread thread = { .serial = 1 };
	u64 now = 0, named = 0;

	kst_ledger_join(ledger, &thread, now);
	for (int wait = 0; wait < WAITS; wait++) {
		int pieces = 1 + (int)below(2);

		now += 1 + below(1000);
		for (int piece = 0; piece < pieces; piece++) {
			u32 object = below(NR_WHYS), why = kst_why(KST_FOR_DISK, object);
			u64 ns = 2 + below(1000), mark = thread.mark;

			if (piece)
				CHECK(kst_ledger_recause(ledger, &thread, &mark, now, why));
			else
				kst_ledger_turn(ledger, &thread,
						(struct kst_step){ now, KST_IO, KST_CPU,
								   .why = why });
			if (below(2))
				kst_ledger_flush(ledger, &thread, now + 1 + below(ns - 1), false);
			now += ns;
			planted[object].ns += ns;
			planted[object].count++;
			planted[object].max_ns = max(planted[object].max_ns, ns);
		}
		kst_ledger_turn(ledger, &thread,
				(struct kst_step){ now, KST_CPU, KST_AS_MARKED, .why = 0 });
	}

	kst_for_each_entry(&ledger->tallies[KST_CAUSES], slot, &entry) {
		const struct kst_cause_entry *expected = &planted[kst_why_object(entry.what)];

		CHECK_EQ(entry.ns, expected->ns);
		CHECK_EQ(entry.count, expected->count);
		CHECK_EQ(entry.max_ns, expected->max_ns);
		named += entry.ns;
	}
	CHECK_EQ(named, bucket_sum(ledger, KST_IO));
	CHECK_EQ(ledger->plain[thread.row][KST_CPU].count, WAITS);
	free_ledger(ledger);
}

static void test_releases(void)
{
	struct kst_release_log *logs = kst_alloc(KST_RELEASE_LOGS, sizeof(*logs));
	struct kst_tenure tenures[KST_RELEASES];

	/* The second release by one thread only makes its tenure longer. */
	kst_releases_add(logs, 7, &(struct kst_who){ .pid = 1 }, 100);
	kst_releases_add(logs, 7, &(struct kst_who){ .pid = 1 }, 150);
	kst_releases_add(logs, 7, &(struct kst_who){ .pid = 2 }, 400);
	CHECK_EQ(kst_releases_split(logs, 7, 20, 400, tenures), 2);
	CHECK(tenures[0].who.pid == 1 && tenures[0].from == 20 && tenures[0].to == 150);
	CHECK(tenures[1].who.pid == 2 && tenures[1].from == 150 && tenures[1].to == 400);
	CHECK_EQ(kst_releases_split(logs, 7, 400, 500, tenures), 0);
	CHECK_EQ(kst_releases_split(logs, 8, 0, 500, tenures), 0);

	/* Nobody gets the time whose releases have been pushed out. */
	for (u32 pid = 3; pid < 3 + KST_RELEASES; pid++)
		kst_releases_add(logs, 7, &(struct kst_who){ .pid = pid }, 1000ull * pid);
	CHECK_EQ(kst_releases_split(logs, 7, 0, KST_NEVER, tenures), KST_RELEASES);
	CHECK(tenures[0].who.pid == 3 && tenures[0].from == 400);
	kst_free(logs);
}

static void spell(char *text, const void *thing)
{
	snprintf(text, KST_OBJECT_LEN, "a b;%lu", (unsigned long)thing);
}

static void test_objects(void)
{
	struct kst_objects *objects = kst_alloc(1, sizeof(*objects));
	char address[KST_ADDRESS_LEN];
	u32 first, lost = 0;

	kst_objects_init(objects);
	first = kst_objects_find(objects, 0, spell, NULL);
	for (unsigned long i = 1; i < 2ul * KST_NR_OBJECTS; i++)
		lost += kst_objects_find(objects, i, spell, (void *)i) == KST_OBJECT_LOST;
	CHECK_RANGE(lost, KST_NR_OBJECTS, KST_NR_OBJECTS * 11 / 10);
	CHECK_EQ(counts[KST_LOST_OBJECTS], lost);
	CHECK_EQ(kst_objects_find(objects, 0, spell, NULL), first);
	CHECK(!strcmp(kst_object_text(objects, kst_why(KST_FOR_DISK, first), address), "a_b_0"));
	CHECK(!strcmp(kst_object_text(objects, kst_what(KST_FOR_MUTEX, 0x7f12a0), address),
		      "0x7f12a0"));
	kst_free(objects);
}

int main(void)
{
	for (u64 number = 1; number <= 50; number++) {
		use_seed(number);
		test_stretches();
	}
	test_releases();
	test_objects();
	return 0;
}
