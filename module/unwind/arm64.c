// SPDX-License-Identifier: GPL-2.0
/* Stack walks along the chain of frame records. */
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>

#include "compat/unwind.h"
#include "unwind.h"

const char *kst_unwinder_name(void)
{
	return "fp";
}

void kst_walk_code_changed(void)
{
}

/* Every bit above a kernel address's own is set, unless a signature took its place. */
static unsigned long strip_pac(unsigned long address)
{
	return address | PAGE_OFFSET;
}

/* True if the chain led to the record that ends a task's stack. */
static bool follow(struct kst_walk *walk, void *stack, const unsigned long *record)
{
	struct pt_regs *top = (struct pt_regs *)(stack + THREAD_SIZE) - 1;
	const unsigned long *last = (void *)&top->stackframe;
	const unsigned long *floor = stack;

	while (record != last) {
		unsigned long frame;

		if (record < floor || record > last || (unsigned long)record % sizeof(long))
			return false;
		frame = READ_ONCE_NOCHECK(record[1]);
		if (!frame)
			return false;
		if (!kst_walk_add(walk, strip_pac(frame)))
			break;
		floor = record + 2;
		record = (void *)READ_ONCE_NOCHECK(record[0]);
	}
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
