// SPDX-License-Identifier: GPL-2.0
/* A depot that is swept over and over keeps taking stacks, keeps the heavy ones, and mixes none up. */
#include "core/sweep.h"
#include "unit.h"

#define SEEDS 20
#define SIZE 256
#define STACKS 5000
#define HEAVY_EVERY 100
#define HEAVY_NS 1000000

static struct kst_ledger *ledger;
static struct kst_depot depot;

/* Stack number n has only frames that read n, and its waits have n in their name. */
static u32 store_stack(u32 number)
{
	struct kst_stack stack = { .depth = 1 + number % 23, .hash = kst_frames_hash(number) };
	unsigned long frames[23];

	for (int i = 0; i < stack.depth; i++)
		frames[i] = number;
	return kst_depot_find(&depot, stack.hash, frames, stack.depth) ?:
		       kst_depot_add(&depot, &stack, frames);
}

static bool is_gone(u32 pid)
{
	return true;
}

static void sweep_depot(u32 held)
{
	struct kst_sweep sweep = { ledger, &depot, .is_gone = is_gone };

	CHECK_EQ(kst_sweep_begin(&sweep), 0);
	kst_sweep_doom(&sweep);
	kst_sweep_pardon(&sweep, held);
	kst_sweep_rewrite(&sweep);
	kst_sweep_free(&sweep, NULL);
	kst_sweep_end(&sweep);
	kst_depot_swept(&depot, 0);
}

static void check_stacks(u64 total)
{
	const struct kst_tally *waits = &ledger->tallies[KST_WAITS];
	u64 sum = 0, heavy = 0;
	struct kst_wait_entry wait;

	kst_for_each_entry(waits, slot, &wait) {
		const struct kst_stack *stack =
			kst_depot_stack(&depot, kst_place_stack(wait.place));

		sum += wait.ns;
		CHECK_EQ(!stack, !kst_place_stack(wait.place));
		for (int i = 0; stack && i < stack->depth; i++)
			CHECK_EQ(depot.frames[stack->first + i], wait.detail);
		heavy += stack && wait.ns == HEAVY_NS;
	}
	CHECK_EQ(sum, total);
	CHECK_EQ(heavy, STACKS / HEAVY_EVERY);
}

static void run(void)
{
	u32 held = store_stack(0), failures = 0;
	u64 total = 0;

	for (u32 number = 1; number <= STACKS; number++) {
		u64 ns = number % HEAVY_EVERY ? 1 + below(1000) : HEAVY_NS;
		u32 id = store_stack(number);

		failures += !id;
		kst_ledger_add_wait(ledger, kst_place(KST_LOST_ROW, KST_IO, id), number, ns, 1);
		total += ns;
		if (kst_depot_wants_sweep(&depot, 0))
			sweep_depot(held);
	}
	CHECK_EQ(failures, 0);
	CHECK_EQ(store_stack(0), held);
	check_stacks(total);
}

/* A burst fills the depot during a sweep that had no need to free anything. */
static void check_burst(void)
{
	depot = (struct kst_depot){};
	CHECK_EQ(kst_depot_init(&depot, SIZE, 20), 0);
	for (u32 number = 0; number < SIZE; number++)
		store_stack(number);
	kst_depot_swept(&depot, 0);
	CHECK(kst_depot_wants_sweep(&depot, 0));
	/* The next one frees nothing either, so there is a pause. */
	kst_depot_swept(&depot, 0);
	CHECK(!kst_depot_wants_sweep(&depot, 0));
	kst_depot_destroy(&depot);
}

/* Half of the frames are free, but only in holes that are too short for a deep stack. */
static void check_holes(void)
{
	static const unsigned long frames[KST_MAX_FRAMES];
	struct kst_stack shallow = { .depth = 4 }, deep = { .depth = 20 };

	depot = (struct kst_depot){};
	CHECK_EQ(kst_depot_init(&depot, SIZE, 3), 0);
	while (kst_depot_add(&depot, &shallow, frames))
		shallow.hash++;
	for (u32 id = KST_FIRST_STACK; id < KST_FIRST_STACK + shallow.hash; id += 2)
		kst_depot_free(&depot, id);
	kst_depot_swept(&depot, 0);
	CHECK(!kst_depot_crowded(&depot));
	CHECK_EQ(kst_depot_add(&depot, &deep, frames), KST_STACK_LOST);
	CHECK(kst_depot_crowded(&depot));
	kst_depot_destroy(&depot);
}

int main(void)
{
	check_burst();
	check_holes();
	for (int n = 0; n < SEEDS; n++) {
		use_seed(n);
		ledger = open_ledger(STACKS, BIT(KST_WAITS), 0);
		depot = (struct kst_depot){};
		CHECK_EQ(kst_depot_init(&depot, SIZE, 20), 0);
		run();
		kst_depot_destroy(&depot);
		free_ledger(ledger);
	}
	CHECK(counts[KST_LOST_STACKS]);
	return 0;
}
