// SPDX-License-Identifier: GPL-2.0
#include "depot.h"

#define BLOCK_FRAMES (KST_MAX_FRAMES / KST_POOL_MAX_RUN)

/* How full a depot is, in 64ths. */
#define FULL 64u
#define FIRST_SWEEP 32u
#define BETWEEN_SWEEPS 8u
#define CROWDED 56u
#define RETRY_NS 1000000000ull

/* Destroy it even on failure. */
int kst_depot_init(struct kst_depot *depot, u32 max_stacks, u32 average_depth)
{
	u32 blocks = (max_stacks * average_depth + KST_MAX_FRAMES) / BLOCK_FRAMES;

	depot->end = KST_FIRST_STACK + max_stacks;
	depot->max_frames = blocks * BLOCK_FRAMES;
	depot->mask = roundup_pow_of_two(max_stacks * 4) - 1;
	depot->sweep_at = FIRST_SWEEP;

	depot->index = kst_alloc(depot->mask + 1, sizeof(*depot->index));
	depot->stacks = kst_alloc(depot->end, sizeof(*depot->stacks));
	depot->frames = kst_alloc(depot->max_frames, sizeof(*depot->frames));
	if (!depot->index || !depot->stacks || !depot->frames)
		return -ENOMEM;
	return kst_pool_init(&depot->ids, KST_FIRST_STACK, max_stacks) ?:
		       kst_pool_init(&depot->blocks, 0, blocks);
}

void kst_depot_destroy(struct kst_depot *depot)
{
	kst_free(depot->index);
	kst_free(depot->stacks);
	kst_free(depot->frames);
	kst_pool_destroy(&depot->ids);
	kst_pool_destroy(&depot->blocks);
}

static u32 blocks_of(const struct kst_stack *stack)
{
	return (stack->depth + BLOCK_FRAMES - 1) / BLOCK_FRAMES;
}

/* Lets a stack be found. If the index has no room its id is still good. Any context. */
void kst_depot_list(struct kst_depot *depot, u32 id)
{
	u32 hash = READ_ONCE(depot->stacks[id].hash);

	for (u32 probe = 0; probe < KST_DEPOT_PROBES; probe++) {
		u32 *slot = &depot->index[(hash + probe) & depot->mask];
		u32 seen = READ_ONCE(*slot);

		if (seen < KST_FIRST_STACK && cmpxchg(slot, seen, id) == seen)
			break;
	}
}

/*
 * Stores @frames with the hash, depth, marks and caller of @stack. Returns the
 * new id, or KST_STACK_LOST if the depot is full. Any context.
 */
u32 kst_depot_add(struct kst_depot *depot, const struct kst_stack *stack,
		  const unsigned long *frames)
{
	int id = kst_pool_take(&depot->ids, 1);
	struct kst_stack *stored;
	int block;

	if (id < 0)
		return KST_STACK_LOST;
	block = kst_pool_take(&depot->blocks, blocks_of(stack));
	if (block < 0) {
		if (!READ_ONCE(depot->refused))
			WRITE_ONCE(depot->refused, true);
		kst_pool_give(&depot->ids, id, 1);
		return KST_STACK_LOST;
	}

	stored = &depot->stacks[id];
	stored->hash = stack->hash;
	stored->first = block * BLOCK_FRAMES;
	stored->marks = stack->marks;
	stored->caller = stack->caller;
	memcpy(depot->frames + stored->first, frames, stack->depth * sizeof(*frames));
	/* Pairs with the acquire in kst_depot_stack(). */
	smp_store_release(&stored->depth, stack->depth);
	kst_depot_list(depot, id);
	return id;
}

/* For a stack that nothing can reach any more. Walker only. */
void kst_depot_free(struct kst_depot *depot, u32 id)
{
	struct kst_stack *stack = &depot->stacks[id];

	kst_pool_give(&depot->blocks, stack->first / BLOCK_FRAMES, blocks_of(stack));
	*stack = (struct kst_stack){};
	kst_pool_give(&depot->ids, id, 1);
	depot->freed++;
}

static u32 fill_of(const struct kst_depot *depot)
{
	u32 ids = kst_pool_used(&depot->ids) * FULL / depot->ids.size;
	u32 blocks = kst_pool_used(&depot->blocks) * FULL / depot->blocks.size;

	return READ_ONCE(depot->refused) ? FULL : max(ids, blocks);
}

/* Whether room is worth the loss of the lightest stacks. */
bool kst_depot_crowded(const struct kst_depot *depot)
{
	return fill_of(depot) >= CROWDED;
}

/* Any context. */
bool kst_depot_wants_sweep(const struct kst_depot *depot, u64 now)
{
	u32 fill = fill_of(depot);

	return fill >= READ_ONCE(depot->sweep_at) ||
	       (fill >= CROWDED && now > READ_ONCE(depot->swept) + RETRY_NS);
}

/*
 * New stacks may have filled the depot meanwhile. Then the next sweep is due at once, unless this one
 * was already for a crowded depot and gained little. Walker only.
 */
void kst_depot_swept(struct kst_depot *depot, u64 now)
{
	bool gained = depot->freed > kst_pool_used(&depot->ids) / 16;
	bool in_vain = !gained && depot->sweep_at >= CROWDED;
	u32 fill, next;

	depot->freed = 0;
	if (gained)
		WRITE_ONCE(depot->refused, false);
	fill = fill_of(depot);
	next = min(max(fill + BETWEEN_SWEEPS, FIRST_SWEEP), CROWDED);
	WRITE_ONCE(depot->swept, now);
	WRITE_ONCE(depot->sweep_at, in_vain && fill >= CROWDED ? FULL + 1 : next);
}

/* NULL for a stand-in, for a free id, and for a stack that is still being added. */
struct kst_stack *kst_depot_stack(const struct kst_depot *depot, u32 id)
{
	/* Pairs with the release in kst_depot_add(). */
	return smp_load_acquire(&depot->stacks[id].depth) ? &depot->stacks[id] : NULL;
}

/* Keeps the id valid, but the same frames get a new one: their code is gone. Call once. */
void kst_depot_retire(struct kst_stack *stack)
{
	WRITE_ONCE(stack->hash, ~stack->hash);
}
