/* SPDX-License-Identifier: GPL-2.0 */
/* The stack of a thread that leaves its CPU or wakes another. It has usually been seen before. */
#ifndef KSTALL_KSTACK_MEMO_H
#define KSTALL_KSTACK_MEMO_H

#include "stacks.h"

#ifdef CONFIG_UNWINDER_ORC
/* In a thread, with interrupts off. @last is the stack that the same question gave last time. */
struct kst_stack_ref kst_stack_here(const unsigned long *here, u32 last);
/* The same for the frames of the interrupt that is running, if there are any. */
u32 kst_handler_here(const unsigned long *here, u32 last);
int kst_memos_start(void);
void kst_memos_stop(void);
void kst_memos_forget(void);
#else
static inline struct kst_stack_ref kst_stack_here(const unsigned long *here, u32 last)
{
	return kst_walk_store(kst_walk_here(here));
}

static inline u32 kst_handler_here(const unsigned long *here, u32 last)
{
	const struct kst_walk *walk = kst_walk_handler(here);

	return walk->depth ? kst_walk_store(walk).id : KST_STACK_LOST;
}

static inline int kst_memos_start(void)
{
	return 0;
}

static inline void kst_memos_stop(void)
{
}

static inline void kst_memos_forget(void)
{
}
#endif

#endif
