// SPDX-License-Identifier: GPL-2.0
/* Follows a user stack's frame records, and stores the result. While KST_USER is active. */
#include <linux/hash.h>

#include "base/clock.h"
#include "kstack/stacks.h"
#include "regs.h"

#define RECORD_SIZE (2 * sizeof(long))

/* The space and the frames, and then room for KST_FRAME_CUT. */
#define MAX_WORDS (KST_MAX_FRAMES - 1)

/* A walk either writes its words, or only compares them with those of a stored stack. */
struct trail {
	unsigned long *words;
	unsigned long limit;
	bool compares;
	unsigned long depth;
	u64 mix; /* or the bits that differed */
};

static __always_inline void add(struct trail *trail, unsigned long word)
{
	if (trail->compares) {
		trail->mix |= trail->words[trail->depth++] ^ word;
		return;
	}
	trail->words[trail->depth++] = word;
	trail->mix = kst_frames_mix(trail->mix, word);
}

/*
 * Reads records up to @last, from @image or else from user memory. Each must lie
 * above the one before. True if the chain ends as the ABI says, with a zero.
 */
static __always_inline bool follow(struct trail *trail, const struct pt_regs *regs,
				   unsigned long last, const struct kst_image *image)
{
	unsigned long link = kst_regs_link(regs);
	unsigned long record = kst_regs_fp(regs);
	unsigned long floor = regs->sp;

	if (link)
		add(trail, link - 1);
	while (record >= floor && record <= last && IS_ALIGNED(record, sizeof(long)) &&
	       trail->depth < trail->limit) {
		unsigned long next, caller;

		if (image) {
			const u64 *words = kst_copy_word(&image->map, image->words, record);

			if (!words ||
			    !kst_copy_word(&image->map, image->words, record + sizeof(long)))
				break;
			next = words[0];
			caller = words[1];
		} else {
			unsafe_get_user(next, (unsigned long __user *)record, fault);
			unsafe_get_user(caller, (unsigned long __user *)record + 1, fault);
		}
		caller = kst_strip_user_pac(caller);
		if (caller < PAGE_SIZE)
			break;
		if (caller != link)
			add(trail, caller - 1);
		if (!next)
			return true;
		link = 0;
		floor = record + RECORD_SIZE;
		record = next;
	}
fault:
	return false;
}

static __always_inline bool follow_own(struct trail *trail, const struct pt_regs *regs)
{
	unsigned long last =
		min_t(unsigned long, regs->sp + KST_STACK_REACH, TASK_SIZE_MAX - RECORD_SIZE);
	bool whole = false;

	pagefault_disable();
	if (user_access_begin((void __user *)last, RECORD_SIZE)) {
		whole = follow(trail, regs, last, NULL);
		user_access_end();
	}
	pagefault_enable();
	return whole;
}

static noinline u32 store_new(const unsigned long *words, unsigned int depth, u32 hash)
{
	struct kst_stack stack = { .hash = hash, .depth = depth, .caller = kst_now() };
	u32 id = kst_depot_store(&kst_user->depot, &stack, words);

	if (id == KST_STACK_LOST) {
		kst_count(KST_LOST_USER_STACKS);
		return KST_USER_LOST;
	}
	kst_user_note_stack(id);
	return id;
}

static u32 store(struct trail *trail, bool whole)
{
	u32 hash, id;

	if (!whole)
		add(trail, KST_FRAME_CUT);
	hash = kst_frames_hash(trail->mix);
	id = kst_depot_find(&kst_user->depot, hash, trail->words, trail->depth);
	return likely(id != KST_STACK_LOST) ? id : store_new(trail->words, trail->depth, hash);
}

static noinline u32 walk_own(const struct pt_regs *regs, unsigned long leaf, bool readable)
{
	struct trail trail = { kst_walk_scratch()->frames, MAX_WORDS };

	add(&trail, kst_space(current));
	add(&trail, leaf);
	return store(&trail, readable && kst_regs_are_native(regs) && follow_own(&trail, regs));
}

/* Whether a walk would find the stack @id again. That takes no hashing and no search. */
static __always_inline bool is_still(u32 id, const struct pt_regs *regs)
{
	const struct kst_depot *depot = &kst_user->depot;
	const struct kst_stack *stack = &depot->stacks[id];
	struct trail trail = { depot->frames + stack->first, stack->depth, .compares = true };

	add(&trail, kst_space(current));
	add(&trail, kst_regs_pc(regs));
	if (trail.mix || !kst_regs_are_native(regs))
		return false;
	if (follow_own(&trail, regs))
		return !trail.mix && trail.depth == trail.limit;
	return !trail.mix && trail.depth == trail.limit - 1 &&
	       trail.words[trail.depth] == KST_FRAME_CUT;
}

/* The current thread's stack. Spoils this context's kernel walk. Probes, in the thread itself. */
u32 kst_user_here(void)
{
	const struct pt_regs *regs = kst_own_regs();
	u32 *guess, id;

	if (!regs)
		return KST_USER_NONE;
	guess = &kst_user->guesses[hash_32(kst_regs_pc(regs) + regs->sp + (unsigned long)current,
					   KST_GUESS_BITS)];
	/* Pairs with the release below. */
	id = smp_load_acquire(guess);
	if (likely(id >= KST_FIRST_STACK && is_still(id, regs)))
		return id;

	id = walk_own(regs, kst_regs_pc(regs), true);
	/* Whoever sees the id sees its stack. */
	smp_store_release(guess, id);
	return id;
}

/* Walker. */
void kst_user_forget_guesses(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(kst_user->guesses); i++)
		WRITE_ONCE(kst_user->guesses[i], KST_USER_NONE);
}

/* The stack of the thread that a sample with @interrupted fell in. Any context. */
u32 kst_user_sampled(struct pt_regs *interrupted)
{
	struct pt_regs *regs = user_mode(interrupted) ? interrupted : kst_own_regs();
	unsigned long leaf;

	if (!regs)
		return KST_USER_NONE;
	leaf = kst_regs_pc(regs);
	return walk_own(regs, user_mode(interrupted) ? leaf & ~KST_LEAF_MASK : leaf,
			kst_memory_is_own(regs));
}

/* Walker. */
u32 kst_user_of_image(const struct kst_image *image)
{
	static unsigned long words[KST_MAX_FRAMES];
	const struct pt_regs *regs = &image->regs;
	struct trail trail = { words, MAX_WORDS };

	add(&trail, image->space);
	add(&trail, kst_regs_pc(regs));
	return store(&trail, image->nr_words && follow(&trail, regs, image->map.end, image));
}
