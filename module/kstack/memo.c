// SPDX-License-Identifier: GPL-2.0
/*
 * Recognises a remembered stack without walking it.
 *
 * A return address decides the size of its frame, and so where the next one
 * lies. If each of a remembered stack's addresses is in its slot, a walk would
 * therefore find that very stack. A frame that hangs on bp has no fixed size, so
 * a memo starts a new run of slots there, counted from the saved bp that a walk
 * would use. Stacks through an exception or an unusual frame are not remembered,
 * and a return hook's trampoline fails the comparison. The memo of an interrupt's
 * stack ends at its handler.
 *
 * Memos are per CPU, and used only with interrupts off.
 */
#include <linux/percpu.h>
#include <linux/sched/task_stack.h>

#include "memo.h"
#include "orc.h"

#define NR_MEMOS 64
#define NR_GUESSES 512
#define MAX_STEPS 44
/* In a memo's generation: its stack can't be remembered, so don't try again. */
#define UNFIT BIT(31)
/* In step.slot, where it is no place on the stack. */
#define LAST_SLOT S32_MAX

/* In place of memo.to_top. */
#define HANDLER_ONLY (-1)

/* Steps count in words from a base: first the stack pointer, later a frame's bp. */
struct step {
	s32 frame; /* what the slot must hold, or 0 if the slot has the next base */
	s32 slot;
};

struct memo {
	u32 generation;
	s32 leaf;
	struct kst_stack_ref ref;
	long to_top; /* how far above the last base the stack ends */
	struct step steps[MAX_STEPS + 1]; /* up to LAST_SLOT */
};

struct memos {
	/* By the last stack and the present system call: the last two memos that followed them. */
	u8 guesses[NR_GUESSES][2];
	struct memo memo[NR_MEMOS];
};

static struct memos __percpu *memos __read_mostly;
static u32 generation __read_mostly = 1;

/* Slots lie among other functions' variables, where KASAN would object. */
static __no_kasan_or_inline bool holds(const unsigned long *slot, long frame)
{
	return *slot == frame;
}

static __always_inline const unsigned long *top_of(const unsigned long *here, bool handler)
{
	return handler ? kst_stack_top(here) : (void *)task_pt_regs(current);
}

static __always_inline bool matches(const struct memo *memo, const unsigned long *here,
				    bool handler)
{
	const unsigned long *top = top_of(here, handler);
	const unsigned long *floor = here + KST_HERE_SP;
	const unsigned long *base = floor;
	const struct step *step = memo->steps;

	if (memo->generation != READ_ONCE(generation) || memo->leaf != (long)here[KST_HERE_IP])
		return false;

	/* Each slot is read only once the frame below it has proved to be the remembered one. */
	while (base >= floor && base <= top) {
		for (; step->frame; step++)
			if (!holds(base + step->slot, step->frame))
				return false;
		if (step->slot == LAST_SLOT)
			return handler ? memo->to_top == HANDLER_ONLY : base + memo->to_top == top;
		base = (void *)READ_ONCE_NOCHECK(base[step->slot]);
		step++;
	}
	return false;
}

/* Follows @walk's frames again, and notes where they lie. False if it can't be remembered. */
static bool learn(struct memo *memo, const struct kst_walk *walk, const unsigned long *here,
		  bool handler)
{
	const unsigned long *base = here + KST_HERE_SP, *top = top_of(here, handler);
	const unsigned long *end = base, *saved_bp = here + KST_HERE_BP;
	struct step *step = memo->steps;
	union kst_rule rule;

	for (unsigned int i = 0; i + 1 < walk->depth; i++) {
		rule = kst_orc_rule(walk->frames[i]);
		if (step + 2 > memo->steps + MAX_STEPS)
			return false;

		if (rule.kind == KST_RULE_CALL_BP) {
			*step++ = (struct step){ 0, saved_bp - base };
			base = (void *)READ_ONCE_NOCHECK(*saved_bp);
			end = base;
		} else if (rule.kind != KST_RULE_CALL_SP) {
			return false;
		}

		end = (void *)end + rule.offset;
		if (end <= here || end > top || READ_ONCE_NOCHECK(end[-1]) != walk->frames[i + 1])
			return false;
		*step++ = (struct step){ walk->frames[i + 1], end - 1 - base };
		if (rule.bp_slot)
			saved_bp = end + rule.bp_slot;
		else if (rule.kind == KST_RULE_CALL_BP)
			return false;
	}

	*step = (struct step){ 0, LAST_SLOT };
	memo->leaf = walk->frames[0];
	memo->to_top = handler ? HANDLER_ONLY : top - base;
	if (handler)
		return true;

	/* The last frame has to end the stack for good, not just lead to a kernel exception. */
	rule = kst_orc_rule(walk->frames[walk->depth - 1]);
	return rule.kind == KST_RULE_END ||
	       (rule.kind == KST_RULE_REGS && (void *)end + rule.offset == top);
}

static __always_inline struct kst_stack_ref reuse(const struct memo *memo,
						  const unsigned long *here, bool handler)
{
	kst_count(KST_REUSED_STACKS);
	if (unlikely(READ_ONCE(kst_verify_stacks)))
		kst_verify_stored(memo->ref.id, here, handler);
	return memo->ref;
}

static noinline struct kst_stack_ref guess_again(struct memos *own, u8 *guesses,
						 const unsigned long *here, bool handler)
{
	u32 now = READ_ONCE(generation);
	const struct kst_walk *walk;
	struct kst_stack_ref ref;
	struct memo *memo;

	swap(guesses[0], guesses[1]);
	if (matches(&own->memo[guesses[0]], here, handler))
		return reuse(&own->memo[guesses[0]], here, handler);

	walk = handler ? kst_walk_handler(here) : kst_walk_here(here);
	if (handler && !walk->depth)
		return (struct kst_stack_ref){ .id = KST_STACK_LOST };
	ref = kst_walk_store(walk);
	if (ref.id == KST_STACK_LOST)
		return ref;

	guesses[0] = ref.id % NR_MEMOS;
	memo = &own->memo[guesses[0]];
	if (memo->ref.id != ref.id || (memo->generation & ~UNFIT) != now) {
		memo->ref = ref;
		memo->generation = learn(memo, walk, here, handler) ? now : now | UNFIT;
	}
	return ref;
}

static __always_inline struct kst_stack_ref recognise(const unsigned long *here, u32 key,
						      bool handler)
{
	struct memos *own = this_cpu_ptr(memos);
	u8 *guesses = own->guesses[key % NR_GUESSES];
	const struct memo *memo = &own->memo[guesses[0]];

	OPTIMIZER_HIDE_VAR(memo); /* or its address is worked out for each field */
	if (likely(matches(memo, here, handler)))
		return reuse(memo, here, handler);
	return guess_again(own, guesses, here, handler);
}

struct kst_stack_ref kst_stack_here(const unsigned long *here, u32 last)
{
	return recognise(here, last + task_pt_regs(current)->orig_ax * 37, false);
}

u32 kst_handler_here(const unsigned long *here, u32 last)
{
	return recognise(here, ~last, true).id;
}

/* Process context. */
void kst_memos_forget(void)
{
	static atomic_t count = ATOMIC_INIT(1);

	WRITE_ONCE(generation, atomic_inc_return(&count) & ~UNFIT);
}

int kst_memos_start(void)
{
	memos = alloc_percpu(struct memos);
	return memos ? 0 : -ENOMEM;
}

void kst_memos_stop(void)
{
	free_percpu(memos);
}
