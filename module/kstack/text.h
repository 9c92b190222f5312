/* SPDX-License-Identifier: GPL-2.0 */
/* What the addresses of the kernel's code say about a thread. */
#ifndef KSTALL_KSTACK_TEXT_H
#define KSTALL_KSTACK_TEXT_H

#include <linux/kallsyms.h>

#include "walk.h"

/* What a stack shows: a page fault, or a percpu-rwsem's writer that waits for the readers. */
#define KST_MARK_FAULT BIT(0)
#define KST_MARK_READERS BIT(1)

struct kst_span {
	unsigned long start;
	unsigned long size;
};

struct kst_span kst_symbol_at(unsigned long address, char name[KSYM_SYMBOL_LEN]);
void kst_text_init(void);
bool kst_text_known(void);
unsigned int kst_walk_caller_index(const struct kst_walk *walk);
u32 kst_walk_marks(const struct kst_walk *walk);

#endif
