// SPDX-License-Identifier: GPL-2.0
/* Stack walks along the chain of frame records. */
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

#include <asm/insn.h>

#include "compat/unwind.h"
#include "sampled.h"

const char *kst_unwinder_name(void)
{
	return "fp";
}

void kst_walk_code_changed(void)
{
}

/*
 * A signature reaches down to the address size that the CPU runs with, which can be less than
 * the one that the kernel was built for. Code always lies within the smallest.
 */
static unsigned long strip_pac(unsigned long address)
{
	return address | _PAGE_OFFSET(VA_BITS_MIN);
}

/* True if the chain led to the record that ends a task's stack, or filled the walk. */
static bool follow(struct kst_walk *walk, void *stack, const unsigned long *record)
{
	struct pt_regs *top = (struct pt_regs *)(stack + THREAD_SIZE) - 1;
	const unsigned long *last = (void *)&top->stackframe;
	const unsigned long *floor = stack;
	unsigned long depth = walk->depth;
	u64 mix = walk->mix;

	while (record < last && record >= floor &&
	       IS_ALIGNED((unsigned long)record, sizeof(long)) && depth < KST_MAX_FRAMES - 1) {
		const struct pt_regs *regs = (void *)record - offsetof(struct pt_regs, stackframe);
		unsigned long next = READ_ONCE_NOCHECK(record[0]);
		unsigned long frame = READ_ONCE_NOCHECK(record[1]);

		/* Newer kernels leave an exception's record empty; it lies among the registers. */
		if (unlikely(!frame)) {
			if (next || (void *)regs < (void *)floor || !READ_ONCE_NOCHECK(regs->pc))
				break;
			next = READ_ONCE_NOCHECK(regs->regs[29]);
			frame = READ_ONCE_NOCHECK(regs->pc);
		}
		walk->frames[depth++] = strip_pac(frame);
		mix = kst_frames_mix(mix, strip_pac(frame));
		floor = record + 2;
		record = (void *)next;
	}
	walk->depth = depth;
	walk->mix = mix;
	if (record == last || depth < KST_MAX_FRAMES - 1)
		return record == last;
	kst_walk_add(walk, KST_FRAME_CUT);
	return true;
}

bool kst_walk_quickly(struct kst_walk *walk, const unsigned long *here)
{
	kst_walk_reset(walk);
	return !kst_task_has_return_hooks(current) && follow(walk, current->stack, here);
}

void kst_walk_fully(struct kst_walk *walk, const unsigned long *here)
{
	unsigned int count = stack_trace_save(walk->frames, KST_MAX_FRAMES, 0);
	unsigned long first = strip_pac(READ_ONCE_NOCHECK(here[1]));
	unsigned int i = 0;

	while (i < count && walk->frames[i] != first)
		i++;
	kst_walk_reset(walk);
	for (; i < count; i++)
		kst_walk_add(walk, walk->frames[i]);
	if (count == KST_MAX_FRAMES)
		kst_walk_add(walk, KST_FRAME_CUT);
}

/* Whether @address is one that a call returns to. The link register can hold anything. */
static bool follows_call(unsigned long address)
{
	__le32 code;
	u32 insn;

	/* Only what has a symbol is read: it could be a device's address. */
	if (address % sizeof(code) || !kst_function_at(address - 1).size ||
	    copy_from_kernel_nofault(&code, (void *)address - sizeof(code), sizeof(code)))
		return false;
	insn = le32_to_cpu(code);
	return aarch64_insn_is_bl(insn) || aarch64_insn_is_blr(insn);
}

/* Only the kernel's unwinder knows the interrupt stacks, and it starts at its own caller. */
static void follow_across_stacks(struct kst_walk *walk, unsigned long pc)
{
	unsigned long *frames = walk->frames + walk->depth;
	unsigned int room = KST_MAX_FRAMES - walk->depth;
	unsigned int count = stack_trace_save(frames, room, 0);
	unsigned int i = 0;

	while (i < count && frames[i] != pc)
		i++;
	for (unsigned int next = i + 1; next < count; next++)
		kst_walk_add(walk, frames[next]);
	if (i == count || count == room)
		kst_walk_add(walk, KST_FRAME_CUT);
}

/*
 * A function that has no frame record, or not yet, has its caller only in the
 * link register. In any other, that register repeats the record, or is left
 * over from a call that the function made itself.
 */
void kst_walk_callers(struct kst_walk *walk, struct pt_regs *regs)
{
	struct kst_span function = kst_function_at(regs->pc);
	unsigned long link = strip_pac(regs->regs[30]);
	bool from_link = link - 1 - function.start >= function.size && follows_call(link);
	unsigned int first;

	if (from_link)
		kst_walk_add(walk, link);
	first = walk->depth;
	if (kst_task_has_return_hooks(current) ||
	    !follow(walk, current->stack, (void *)regs->regs[29])) {
		walk->depth = first;
		follow_across_stacks(walk, regs->pc);
	}
	if (from_link && first < walk->depth && walk->frames[first] == link) {
		walk->depth--;
		memmove(&walk->frames[first - 1], &walk->frames[first],
			(walk->depth - first + 1) * sizeof(link));
	}
}

void kst_walk_task(struct kst_walk *walk, struct task_struct *task)
{
	/* RCU keeps a stack mapped that the task still had after the read lock was taken. */
	void *stack = READ_ONCE(task->stack);

	kst_walk_reset(walk);
	/* A hook's trampoline would hide the caller that it stands in for. */
	if (!stack || kst_task_has_return_hooks(task))
		return;
	kst_walk_add(walk, thread_saved_pc(task));
	if (!follow(walk, stack, (void *)thread_saved_fp(task)))
		kst_walk_add(walk, KST_FRAME_CUT);
}
