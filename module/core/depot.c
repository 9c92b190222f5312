// SPDX-License-Identifier: GPL-2.0
#include "depot.h"

int kst_depot_init(struct kst_depot *depot, u32 max_stacks, u32 average_depth)
{
	depot->max_stacks = KST_FIRST_STACK + max_stacks;
	depot->max_frames = max_stacks * average_depth + KST_MAX_FRAMES;
	depot->mask = roundup_pow_of_two(max_stacks * 4) - 1;
	atomic_set(&depot->nr_stacks, KST_FIRST_STACK);

	depot->index = kst_alloc(depot->mask + 1, sizeof(*depot->index));
	depot->stacks = kst_alloc(depot->max_stacks, sizeof(*depot->stacks));
	depot->frames = kst_alloc(depot->max_frames, sizeof(*depot->frames));
	return depot->index && depot->stacks && depot->frames ? 0 : -ENOMEM;
}

void kst_depot_destroy(struct kst_depot *depot)
{
	kst_free(depot->index);
	kst_free(depot->stacks);
	kst_free(depot->frames);
}

/* The start of @count fresh items, or -1. Looking first keeps a full counter from wrapping. */
static int reserve(atomic_t *used, u32 count, u32 limit)
{
	u32 end = atomic_read(used) + count;

	if (end <= limit)
		end = atomic_add_return(count, used);
	return end <= limit ? (int)(end - count) : -1;
}

/*
 * Stores @frames with the hash, depth, marks and caller of @stack. Returns the
 * new id, or KST_STACK_LOST if the depot is full. Any context.
 */
u32 kst_depot_add(struct kst_depot *depot, const struct kst_stack *stack,
		  const unsigned long *frames)
{
	int first = reserve(&depot->nr_frames, stack->depth, depot->max_frames);
	int id = first < 0 ? -1 : reserve(&depot->nr_stacks, 1, depot->max_stacks);
	struct kst_stack *stored;

	if (id < 0)
		return KST_STACK_LOST;

	memcpy(depot->frames + first, frames, stack->depth * sizeof(*frames));
	stored = &depot->stacks[id];
	stored->hash = stack->hash;
	stored->first = first;
	stored->marks = stack->marks;
	stored->caller = stack->caller;
	/* Pairs with the acquire in kst_depot_stack(). */
	smp_store_release(&stored->depth, stack->depth);

	/* If the index has no room the id is still good; it just won't be found again. */
	for (u32 probe = 0; probe < KST_DEPOT_PROBES; probe++)
		if (!cmpxchg(&depot->index[(stack->hash + probe) & depot->mask], 0, id))
			break;
	return id;
}

/* Every id given out so far is below this. */
u32 kst_depot_end(const struct kst_depot *depot)
{
	u32 end = atomic_read(&depot->nr_stacks);

	return min(end, depot->max_stacks);
}

/* NULL for a stand-in, and for a stack that is still being added. */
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
