// SPDX-License-Identifier: GPL-2.0
/*
 * The stacks of samples. A stored stack names its leaf by the function's start,
 * or every instruction of a function would use up a stack of its own.
 */
#include <linux/hash.h>
#include <linux/ptrace.h>
#include <linux/spinlock.h>

#include "sampled.h"
#include "stacks.h"

#define CACHE_BITS 12
#define LINE_SHIFT 6

/* One word, so that CPUs can share the cache without a lock. */
#define SIZE_BITS 20
#define START_MASK (U64_MAX >> SIZE_BITS)

static u64 cache[BIT(CACHE_BITS)];

void kst_functions_changed(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(cache); i++)
		WRITE_ONCE(cache[i], 0);
}

static bool unpack(u64 entry, unsigned long address, struct kst_span *function)
{
	unsigned long offset = (address - (entry >> SIZE_BITS)) & START_MASK;

	*function = (struct kst_span){ address - offset, entry & (BIT(SIZE_BITS) - 1) };
	return offset < function->size;
}

/*
 * The function around @address; its size is 0 if there is none. A line of code
 * has two slots, since one function can end in it and another begin. Any context.
 */
struct kst_span kst_function_at(unsigned long address)
{
	unsigned long slot = hash_long(address >> LINE_SHIFT, CACHE_BITS);
	u64 recent = READ_ONCE(cache[slot]);
	struct kst_span function;

	if (unpack(recent, address, &function) ||
	    unpack(READ_ONCE(cache[slot ^ 1]), address, &function))
		return function;

	function = kst_name_at(address, NULL, 0);
	if (function.size && function.size < BIT(SIZE_BITS)) {
		WRITE_ONCE(cache[slot ^ 1], recent);
		WRITE_ONCE(cache[slot], (u64)function.start << SIZE_BITS | function.size);
	}
	return function;
}

/* The frame that an unlock function at @leaf was called from, or else @leaf. */
static unsigned int skip_unlock(const struct kst_walk *walk, unsigned int leaf)
{
	while (leaf + 1 < walk->depth && walk->frames[leaf + 1] != KST_FRAME_CUT &&
	       in_lock_functions(walk->frames[leaf] - 1))
		leaf++;
	return leaf;
}

/*
 * Stores the stack that @regs interrupted, and returns its id. @ip gets the
 * address to charge: for a sample that was @held_back until an unlock function
 * reopened interrupts, one inside the call to that function. Any context.
 */
u32 kst_walk_sample(struct pt_regs *regs, bool held_back, unsigned long *ip)
{
	struct kst_walk *walk = kst_walk_scratch();
	unsigned int leaf, depth;

	kst_walk_reset(walk);
	*ip = instruction_pointer(regs);
	if (user_mode(regs)) {
		kst_walk_add(walk, KST_FRAME_USER);
		return kst_walk_store(walk).id;
	}

	if (held_back)
		kst_walk_add(walk, KST_FRAME_IRQS_OFF);
	kst_walk_add(walk, *ip + 1);
	kst_walk_callers(walk, regs);

	leaf = held_back ? skip_unlock(walk, 1) : 0;
	*ip = walk->frames[leaf] - 1;
	walk->frames[leaf] = kst_function_at(*ip).start + 1;

	/* Adding the frames anew closes the gap, and mixes them as they now are. */
	depth = walk->depth;
	kst_walk_reset(walk);
	if (held_back)
		kst_walk_add(walk, KST_FRAME_IRQS_OFF);
	while (leaf < depth)
		kst_walk_add(walk, walk->frames[leaf++]);
	return kst_walk_store(walk).id;
}
