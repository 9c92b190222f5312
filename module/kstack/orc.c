// SPDX-License-Identifier: GPL-2.0
/*
 * A quick ORC walk. Most of the kernel unwinder's time goes into finding each
 * frame's ORC entry, so this keeps the entries that it has met in a cache, and
 * follows them itself. The walk is as exact as the kernel's.
 *
 * The ORC tables are not exported. An entry is learned by letting the kernel
 * unwind one frame on a dummy stack whose every word names its own position:
 * the result shows where it took the new sp, ip and bp from.
 */
#include <linux/sched/task_stack.h>
#include <linux/sizes.h>

#include <asm/unwind.h>

#include "compat/unwind.h"
#include "orc.h"
#include "walk.h"

#define CACHE_SLOTS 8192

#define DUMMY_WORDS 1024
#define DUMMY_SP 32
#define DUMMY_BP 768
/* Not canonical, so the kernel takes no such word for code or for a stack address. */
#define DUMMY_MARK 0x5a5a000000000000ul

static u64 cache[CACHE_SLOTS];
static DEFINE_PER_CPU(struct stack_info, irq_stack);
static unsigned long dummy[DUMMY_WORDS];
/* Never the current task, so the unwinder keeps quiet about steps that fail. */
static struct task_struct dummy_task;

void kst_walk_code_changed(void)
{
	for (int i = 0; i < DUMMY_WORDS; i++)
		WRITE_ONCE(dummy[i], DUMMY_MARK + i);
	for (int i = 0; i < CACHE_SLOTS; i++)
		WRITE_ONCE(cache[i], 0);
}

/* What one step of the kernel's unwinder does at @frame, in terms of the dummy's sp. */
static union kst_rule try_step(unsigned long frame, int bp_index)
{
	struct unwind_state state = {
		.task = &dummy_task,
		.stack_info = { STACK_TYPE_TASK, dummy, dummy + DUMMY_WORDS },
		.sp = (unsigned long)&dummy[DUMMY_SP],
		.bp = (unsigned long)&dummy[bp_index],
		.ip = frame - 1,
		.signal = true,
	};
	union kst_rule rule = { .frame = frame };
	bool stepped = unwind_next_frame(&state);
	long end, bp_slot = 0;

	if (unwind_error(&state))
		return rule;
	if (!stepped) {
		rule.kind = KST_RULE_END;
		return rule;
	}
	if (state.regs ? !state.full_regs : state.signal)
		return rule;

	end = (state.regs ? (unsigned long *)state.regs : (unsigned long *)state.sp) - dummy;
	if (state.bp != (unsigned long)&dummy[bp_index]) {
		bp_slot = state.bp - DUMMY_MARK - end;
		if (!bp_slot || abs(bp_slot) > KST_BP_REACH || (bp_slot > 0 && !state.regs))
			return rule;
	}
	rule.offset = (end - DUMMY_SP) * sizeof(long);
	rule.bp_slot = bp_slot;
	rule.kind = state.regs ? KST_RULE_REGS : KST_RULE_CALL_SP;
	return rule;
}

/* Steps twice with different values of bp, to see whether the frame hangs on it. */
static union kst_rule learn(unsigned long frame)
{
	union kst_rule rule = try_step(frame, DUMMY_BP);
	union kst_rule moved;

	/* One that did would end near the dummy's bp. */
	if (rule.kind == KST_RULE_CALL_SP && rule.offset >= 0 && rule.offset < SZ_2K)
		return rule;
	moved = try_step(frame, DUMMY_BP + 1);
	if (moved.word == rule.word)
		return rule;

	moved.offset -= sizeof(long);
	if (moved.word == rule.word && rule.kind == KST_RULE_CALL_SP) {
		rule.kind = KST_RULE_CALL_BP;
		rule.offset -= (DUMMY_BP - DUMMY_SP) * sizeof(long);
	} else {
		rule.kind = KST_RULE_UNUSUAL;
	}
	return rule;
}

/* Each frame has two slots, so that two hot ones that collide don't evict each other. */
static noinline u64 find_rule_slowly(unsigned long frame, unsigned long slot)
{
	union kst_rule rule = { .word = READ_ONCE(cache[slot ^ 1]) };

	if (rule.frame == (long)frame)
		return rule.word;
	if ((s32)frame != (long)frame || (long)frame >= 0)
		return 0;

	rule = learn(frame);
	WRITE_ONCE(cache[slot ^ 1], READ_ONCE(cache[slot]));
	WRITE_ONCE(cache[slot], rule.word);
	return rule.word;
}

static __always_inline union kst_rule find_rule(unsigned long frame)
{
	unsigned long slot = frame % CACHE_SLOTS;
	union kst_rule rule = { .word = READ_ONCE(cache[slot]) };

	if (unlikely(rule.frame != (long)frame))
		rule.word = find_rule_slowly(frame, slot);
	return rule;
}

union kst_rule kst_orc_rule(unsigned long frame)
{
	return find_rule(frame);
}

/* The kernel does not export where its interrupt stacks are, but its unwinder tells. */
static noinline struct stack_info find_irq_stack(unsigned long sp)
{
	struct stack_info *known = this_cpu_ptr(&irq_stack);
	struct unwind_state state;

	if (on_stack(known, (void *)sp, sizeof(long)))
		return *known;
	unwind_start(&state, current, NULL, NULL);
	if (state.stack_info.type != STACK_TYPE_IRQ)
		return (struct stack_info){};
	known->begin = state.stack_info.begin;
	known->end = state.stack_info.end;
	/* An NMI that sees the type sees the bounds. */
	barrier();
	known->type = STACK_TYPE_IRQ;
	return *known;
}

const unsigned long *kst_stack_top(const unsigned long *here)
{
	if (object_is_on_stack(here))
		return (void *)task_pt_regs(current);
	return find_irq_stack((unsigned long)here).end;
}

/* On an interrupt's stack, this gets as far as the switch to it. */
bool kst_walk_quickly(struct kst_walk *walk, const unsigned long *here)
{
	unsigned long low = (unsigned long)task_stack_page(current) + KST_BP_REACH * sizeof(long);
	struct pt_regs *top = task_pt_regs(current);
	unsigned long span = (unsigned long)top - low;
	unsigned long sp = (unsigned long)(here + KST_HERE_SP);
	unsigned long bp = here[KST_HERE_BP];
	unsigned long frame = here[KST_HERE_IP];
	unsigned long depth = 0;
	bool whole = false;
	u64 mix = 0;

	if (unlikely(kst_task_has_return_hooks(current)))
		goto out;
	if (unlikely(sp - low > span)) {
		struct stack_info irq = find_irq_stack(sp);

		if (!irq.begin)
			goto out;
		low = (unsigned long)(irq.begin + KST_BP_REACH);
		span = (unsigned long)irq.end - low;
	}

	while (likely(depth < KST_MAX_FRAMES - 1)) {
		union kst_rule rule = find_rule(frame);
		const unsigned long *end;

		walk->frames[depth++] = frame;
		mix = kst_frames_mix(mix, frame);

		end = (void *)(rule.kind == KST_RULE_CALL_BP ? bp : sp) + rule.offset;
		if (unlikely((unsigned long)end - low > span))
			break;

		if (likely(rule.kind == KST_RULE_CALL_SP || rule.kind == KST_RULE_CALL_BP)) {
			sp = (unsigned long)end;
			frame = READ_ONCE_NOCHECK(end[-1]);
		} else if (rule.kind == KST_RULE_REGS &&
			   (unsigned long)end + sizeof(*top) - low <= span) {
			sp = READ_ONCE_NOCHECK(((struct pt_regs *)end)->sp);
			frame = READ_ONCE_NOCHECK(((struct pt_regs *)end)->ip) + 1;
		} else {
			whole = rule.kind == KST_RULE_END ||
				(rule.kind == KST_RULE_REGS && end == (void *)top);
			break;
		}
		if (rule.bp_slot)
			bp = READ_ONCE_NOCHECK(end[rule.bp_slot]);
	}
out:
	walk->depth = depth;
	walk->mix = mix;
	return whole;
}
