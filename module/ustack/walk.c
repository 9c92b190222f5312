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
	unsigned long *word, *limit;
	bool compares;
	u64 mix;
};

enum outcome {
	WHOLE, /* the chain ends as the ABI says, with a zero */
	CUT,
	DIFFERS,
};

static __always_inline bool add(struct trail *trail, unsigned long word)
{
	if (trail->compares)
		return likely(*trail->word++ == word);
	*trail->word++ = word;
	trail->mix = kst_frames_mix(trail->mix, word);
	return true;
}

/* Reads records up to @last, from @image or else from user memory. Each must lie above the one before. */
static __always_inline enum outcome follow(struct trail *trail, const struct pt_regs *regs,
					   unsigned long last, const struct kst_image *image)
{
	unsigned long link = kst_regs_link(regs);
	unsigned long record = kst_regs_fp(regs);
	unsigned long floor = regs->sp;

	if (link && !add(trail, link - 1))
		return DIFFERS;
	while (record >= floor && record <= last && IS_ALIGNED(record, sizeof(long)) &&
	       trail->word < trail->limit) {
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
		if (caller != link && !add(trail, caller - 1))
			return DIFFERS;
		if (!next)
			return WHOLE;
		link = 0;
		floor = record + RECORD_SIZE;
		record = next;
	}
fault:
	return CUT;
}

static __always_inline enum outcome follow_own(struct trail *trail, const struct pt_regs *regs)
{
	unsigned long last =
		min_t(unsigned long, regs->sp + KST_STACK_REACH, TASK_SIZE_MAX - RECORD_SIZE);
	enum outcome outcome = CUT;

	pagefault_disable();
	if (user_access_begin((void __user *)last, RECORD_SIZE)) {
		outcome = follow(trail, regs, last, NULL);
		user_access_end();
	}
	pagefault_enable();
	return outcome;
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

static u32 store(struct trail *trail, enum outcome outcome)
{
	const unsigned long *words = trail->limit - MAX_WORDS;
	u32 hash, id;

	if (outcome != WHOLE)
		add(trail, KST_FRAME_CUT);
	hash = kst_frames_hash(trail->mix);
	id = kst_depot_find(&kst_user->depot, hash, words, trail->word - words);
	return likely(id != KST_STACK_LOST) ? id : store_new(words, trail->word - words, hash);
}

static noinline u32 walk_own(const struct pt_regs *regs, unsigned long leaf, bool readable)
{
	unsigned long *words = kst_walk_scratch()->frames;
	struct trail trail = { words, words + MAX_WORDS };

	add(&trail, kst_space(current));
	add(&trail, leaf);
	return store(&trail,
		     readable && kst_regs_are_native(regs) ? follow_own(&trail, regs) : CUT);
}

/* Whether a walk would find the stack @id again. That takes no hashing and no search. */
static __always_inline bool is_still(u32 id, const struct pt_regs *regs)
{
	const struct kst_depot *depot = &kst_user->depot;
	const struct kst_stack *stack = &depot->stacks[id];
	unsigned long *words = depot->frames + stack->first;
	struct trail trail = { words, words + stack->depth, .compares = true };
	enum outcome outcome;

	if (!add(&trail, kst_space(current)) || !add(&trail, kst_regs_pc(regs)) ||
	    unlikely(!kst_regs_are_native(regs)))
		return false;
	outcome = follow_own(&trail, regs);
	if (outcome == CUT)
		return trail.word + 1 == trail.limit && *trail.word == KST_FRAME_CUT;
	return outcome == WHOLE && trail.word == trail.limit;
}

static __always_inline u32 *guess_for(const struct pt_regs *regs)
{
	return &kst_user->guesses[hash_32(kst_regs_pc(regs) + regs->sp + (unsigned long)current,
					  KST_GUESS_BITS)];
}

static noinline u32 guess_again(void)
{
	const struct pt_regs *regs = task_pt_regs(current);
	u32 id = walk_own(regs, kst_regs_pc(regs), true);

	/* Whoever sees the id sees its stack. */
	smp_store_release(guess_for(regs), id);
	return id;
}

/* The current thread's stack. Spoils this context's kernel walk. Probes, in the thread itself. */
u32 kst_user_here(void)
{
	const struct pt_regs *regs = task_pt_regs(current);
	u32 id;

	if (!kst_runs_program())
		return KST_USER_NONE;
	id = smp_load_acquire(guess_for(regs)); /* see guess_again() */
	return likely(id >= KST_FIRST_STACK && is_still(id, regs)) ? id : guess_again();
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
	struct trail trail = { words, words + MAX_WORDS };

	add(&trail, image->space);
	add(&trail, kst_regs_pc(regs));
	return store(&trail, image->nr_words ? follow(&trail, regs, image->map.end, image) : CUT);
}
