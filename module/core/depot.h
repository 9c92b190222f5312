/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A depot stores each stack once, behind a small id. Lookup and insertion are
 * lock-free and safe in NMI; two CPUs that add the same stack at the same
 * instant may get an id each. Only a sweep takes stacks out; see sweep.h.
 */
#ifndef KSTALL_CORE_DEPOT_H
#define KSTALL_CORE_DEPOT_H

#include "pool.h"

#define KST_MAX_FRAMES 128
#define KST_DEPOT_PROBES 32

/* Ids that stand in for a stack. */
enum {
	KST_STACK_LOST,
	KST_STACK_SHORT,
	KST_STACK_NEW,
	KST_FIRST_STACK,
};

/* In the index, where a stack has been. A search goes on, since no stack has this id. */
#define KST_DEPOT_UNLISTED KST_STACK_SHORT

struct kst_stack {
	u32 hash;
	u32 first; /* index of its leaf frame in kst_depot.frames */
	u16 depth; /* 0 until the stack is complete */

	/* What the depot's user works out about the frames, once. */
	u8 marks;
	unsigned long caller;
	u64 text_hash;
	const char *text;
};

struct kst_depot {
	u32 *index;
	struct kst_stack *stacks;
	unsigned long *frames;
	u32 mask;
	u32 end; /* every id is below this */
	u32 max_frames;
	struct kst_pool ids;
	struct kst_pool blocks; /* of frames */
	/* Those who have ids that a sweep would not find. Raised by the walker. */
	atomic_t pins;
	/* That pins it too, unless listeners would keep it so for days. Walker. */
	bool has_served_events;
	/* How full it may get before the next sweep, and the time of the last. Walker. */
	u32 sweep_at;
	u64 swept;
	u32 freed; /* stacks, by this sweep */
	/* A stack has found no room, perhaps because every hole was too short. */
	bool refused;
};

int kst_depot_init(struct kst_depot *depot, u32 max_stacks, u32 average_depth);
void kst_depot_destroy(struct kst_depot *depot);
u32 kst_depot_add(struct kst_depot *depot, const struct kst_stack *stack,
		  const unsigned long *frames);
void kst_depot_list(struct kst_depot *depot, u32 id);
void kst_depot_free(struct kst_depot *depot, u32 id);
struct kst_stack *kst_depot_stack(const struct kst_depot *depot, u32 id);
void kst_depot_retire(struct kst_stack *stack);
bool kst_depot_crowded(const struct kst_depot *depot);
bool kst_depot_wants_sweep(const struct kst_depot *depot, u64 now);
void kst_depot_swept(struct kst_depot *depot, u64 now);

/* Feed a stack's frames through this, starting from 0, then kst_frames_hash(). */
static inline u64 kst_frames_mix(u64 mix, unsigned long frame)
{
	return (mix << 7 | mix >> 57) + frame;
}

static inline u32 kst_frames_hash(u64 mix)
{
	return kst_hash_add(mix, 0) >> 32;
}

/* The id of this stack, or KST_STACK_LOST if it is not stored. Any context. */
static __always_inline u32 kst_depot_find(const struct kst_depot *depot, u32 hash,
					  const unsigned long *frames, unsigned int depth)
{
	for (u32 probe = 0; probe < KST_DEPOT_PROBES; probe++) {
		/* Pairs with the cmpxchg in kst_depot_list(). */
		u32 id = smp_load_acquire(&depot->index[(hash + probe) & depot->mask]);
		const struct kst_stack *stack = &depot->stacks[id];
		const unsigned long *stored;
		unsigned long left = depth;

		if (!id)
			break;
		if (READ_ONCE(stack->hash) != hash || stack->depth != depth)
			continue;
		stored = depot->frames + stack->first;
		while (left && stored[left - 1] == frames[left - 1])
			left--;
		if (!left)
			return id;
	}
	return KST_STACK_LOST;
}

#endif
