// SPDX-License-Identifier: GPL-2.0
/* Stack walks by the kernel's own unwinder, ORC or frame pointer. */
#include <asm/unwind.h>

#include "compat/unwind.h"
#include "walk.h"

const char *kst_unwinder_name(void)
{
	return IS_ENABLED(CONFIG_UNWINDER_ORC) ? "orc" : "fp";
}

static bool was_interrupted(const struct unwind_state *state)
{
#ifdef CONFIG_UNWINDER_ORC
	return state->signal;
#else
	return false;
#endif
}

static void follow(struct kst_walk *walk, struct unwind_state *state)
{
	for (; !unwind_done(state); unwind_next_frame(state)) {
		struct pt_regs *regs = unwind_get_entry_regs(state, NULL);
		unsigned long address = unwind_get_return_address(state);

		if (regs == task_pt_regs(state->task) && !address)
			return;
		if (!address) {
			kst_walk_add(walk, KST_FRAME_CUT);
			return;
		}
		if (!kst_walk_add(walk, address + was_interrupted(state)))
			return;
	}
	if (unwind_error(state))
		kst_walk_add(walk, KST_FRAME_CUT);
}

void kst_walk_fully(struct kst_walk *walk, const unsigned long *here)
{
	/* ORC skips up to a stack pointer, the other unwinder up to a frame record. */
	const unsigned long *first = here + IS_ENABLED(CONFIG_UNWINDER_ORC);
	struct unwind_state state;

	kst_walk_reset(walk);
	unwind_start(&state, current, NULL, (unsigned long *)first);
	follow(walk, &state);
}

void kst_walk_callers(struct kst_walk *walk, struct pt_regs *regs)
{
	struct unwind_state state;

	/* Given registers, the unwinder starts at their caller. */
	unwind_start(&state, current, regs, NULL);
	follow(walk, &state);
}

void kst_walk_task(struct kst_walk *walk, struct task_struct *task)
{
	struct unwind_state state;

	kst_walk_reset(walk);
	/* RCU keeps a stack mapped that the task still had after the read lock was taken. */
	if (!READ_ONCE(task->stack) || kst_remote_unwind_warns(task))
		return;
	unwind_start(&state, task, NULL, NULL);
	follow(walk, &state);
}

#ifndef CONFIG_UNWINDER_ORC
/* The kernel's frame-pointer walk is as quick as any. See orc.c for the other case. */
bool kst_walk_quickly(struct kst_walk *walk, const unsigned long *here)
{
	kst_walk_reset(walk);
	return false;
}

void kst_walk_code_changed(void)
{
}
#endif
