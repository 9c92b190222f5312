/* SPDX-License-Identifier: GPL-2.0 */
/* The stack of a thread that is leaving its CPU, which is usually one that has been seen before. */
#ifndef KSTALL_KSTACK_MEMO_H
#define KSTALL_KSTACK_MEMO_H

#include "stacks.h"

#ifdef CONFIG_UNWINDER_ORC
/* Only from sched_switch. @last is the thread's previous stack. */
struct kst_stack_ref kst_stack_at_switch(const unsigned long *here, u32 last);
int kst_memos_start(void);
void kst_memos_stop(void);
void kst_memos_forget(void);
#else
static inline struct kst_stack_ref kst_stack_at_switch(const unsigned long *here, u32 last)
{
	return kst_walk_store(kst_walk_here(here));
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
