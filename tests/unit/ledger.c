// SPDX-License-Identifier: GPL-2.0
/* Random lives of threads, told well or badly, must leave buckets that add up. */
#include "unit.h"

#define SEEDS 150
#define THREADS 24
#define STEPS 4000
#define START 1000000

struct world {
	struct kst_ledger *ledger;
	struct kst_thread threads[THREADS];
	u64 born[THREADS];
	u64 now;
	/* Lose events, and skew the clock. */
	bool hostile;

	/* The model: what each thread is really doing, and the time that it all came to. */
	enum kst_bucket doing[THREADS];
	u64 expected[KST_NR_BUCKETS];
	u64 lifetimes;
	u32 births;
};

static u64 inside(const struct world *world, u64 from, u64 to)
{
	from = max(from, world->ledger->start);
	to = min(to, world->ledger->end);
	return to > from ? to - from : 0;
}

static void pass_time(struct world *world)
{
	u64 then = world->now;

	world->now += 1 + below(below(8) ? 1000 : 100000);
	for (int i = 0; i < THREADS; i++)
		world->expected[world->doing[i]] += inside(world, then, world->now);
}

static void give_birth(struct world *world, int i)
{
	struct kst_thread *thread = &world->threads[i];

	*thread = (struct kst_thread){
		.mark = kst_mark(world->now, KST_RUNQ),
		.since = world->now,
		.stack = KST_STACK_NEW,
		.who.pid = ++world->births,
	};
	snprintf(thread->who.comm.text, KST_NAME_LEN, "name%llu", below(seed % 2 ? 5 : 500));
	kst_ledger_join(world->ledger, thread, world->now);
	world->born[i] = world->now;
	world->doing[i] = KST_RUNQ;
}

static void replace(struct world *world, int i)
{
	struct kst_thread *thread = &world->threads[i];

	kst_ledger_turn(world->ledger, thread,
			(struct kst_step){ world->now, KST_UNKNOWN, KST_CPU, .why = 0 });
	world->lifetimes += inside(world, world->born[i], world->now);
	if (thread->row >= KST_FIRST_ROW)
		world->ledger->rows.row[thread->row].state = KST_ROW_DONE;
	if (kst_ledger_crowded(world->ledger))
		kst_ledger_fold(world->ledger);
	give_birth(world, i);
}

/* Enters or leaves a lock wait, a spin or reclaim, which nest freely. */
static void change_cause(struct kst_thread *thread)
{
	if (below(2)) {
		thread->reclaim_depth = below(4) ? 0 : thread->reclaim_depth % 3 + 1;
	} else if (below(2)) {
		thread->spin_depth = below(4) ? 0 : thread->spin_depth % 3 + 1;
	} else {
		thread->lock = below(3) ? NULL : thread;
		thread->lock_spins = thread->lock && below(2);
	}
}

/* The bucket by the documented order, written out apart from the code under test. */
static enum kst_bucket bucket_by_the_book(const struct kst_thread *thread, enum kst_bucket inner)
{
	if (inner == KST_CPU && (thread->spin_depth || thread->lock_spins))
		return KST_CPU_SPIN;
	if (inner != KST_CPU && thread->lock)
		return KST_LOCK;
	if (thread->reclaim_depth)
		return inner == KST_CPU ? KST_CPU_RECLAIM : KST_RECLAIM;
	return inner;
}

static void step(struct world *world, int i)
{
	struct kst_thread *thread = &world->threads[i];
	u64 seen_at = world->now - (world->hostile && !below(4) ? below(50000) : 0);
	bool lost = world->hostile && !below(5);
	enum kst_bucket inner = KST_FAULT + below(KST_NR_BUCKETS - KST_FAULT);
	enum kst_bucket next;
	struct kst_interval ended;

	if (kst_is_running(world->doing[i]) && below(2)) {
		change_cause(thread);
		world->doing[i] = bucket_by_the_book(thread, KST_CPU);
		if (!lost)
			kst_ledger_update(world->ledger, thread, seen_at, KST_CPU);
		return;
	}

	if (kst_is_blocked(world->doing[i])) {
		next = KST_RUNQ;
		world->doing[i] = next;
	} else if (kst_is_queued(world->doing[i])) {
		next = kst_running_bucket(thread);
		world->doing[i] = bucket_by_the_book(thread, KST_CPU);
	} else {
		bool blocks = below(3);

		next = blocks ? kst_blocked_bucket(thread, inner) : KST_PREEMPTED;
		world->doing[i] = blocks ? bucket_by_the_book(thread, inner) : KST_PREEMPTED;
		thread->stack = KST_FIRST_STACK + below(40);
	}
	if (lost)
		return;
	ended = kst_ledger_turn(world->ledger, thread,
				(struct kst_step){ seen_at, next, KST_CPU, .why = 0 });
	CHECK_RANGE(ended.ns, 0, world->now - world->born[i]);
}

static void run(struct world *world)
{
	struct kst_ledger *ledger = world->ledger;
	u32 counted = 0;

	for (int i = 0; i < THREADS; i++)
		give_birth(world, i);
	for (int n = 0; n < STEPS; n++) {
		int i = below(THREADS);

		pass_time(world);
		if (n == STEPS * 9 / 10)
			ledger->end = world->now;
		if (!below(30) && ledger->end == KST_NEVER)
			replace(world, i);
		else if (!below(20))
			kst_ledger_flush(ledger, &world->threads[i], world->now, false);
		else
			step(world, i);
	}
	for (int i = 0; i < THREADS; i++) {
		kst_ledger_flush(ledger, &world->threads[i], ledger->end, true);
		world->lifetimes += inside(world, world->born[i], ledger->end);
	}

	CHECK_EQ(total_sum(ledger), world->lifetimes);
	check_waits_add_up(ledger);
	for (int bucket = 0; !world->hostile && bucket < KST_NR_BUCKETS; bucket++)
		CHECK_EQ(bucket_sum(ledger, bucket), world->expected[bucket]);
	for (u32 id = 0; id < ledger->rows.count; id++)
		counted += atomic_read(&ledger->rows.row[id].threads);
	CHECK_EQ(counted, world->births);
}

int main(void)
{
	for (int n = 0; n < SEEDS; n++) {
		struct world world = { .now = START / 2, .hostile = n % 3 };

		use_seed(n);
		world.ledger = open_ledger(16 << below(5), BIT(KST_WAITS), START);
		world.ledger->min_ns = below(2) * 20000;
		run(&world);
		free_ledger(world.ledger);
	}

	/* The runs did reach every way of running out of room. */
	CHECK(counts[KST_LOST_THREADS] && counts[KST_LOST_WAITS] && counts[KST_FOLDED_THREADS]);
	return 0;
}
