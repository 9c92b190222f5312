/* SPDX-License-Identifier: GPL-2.0 */
/* What the addresses of the kernel's code say about a thread. */
#ifndef KSTALL_KSTACK_TEXT_H
#define KSTALL_KSTACK_TEXT_H

#include "names.h"
#include "walk.h"

/* What a stack shows: a page fault, or a percpu-rwsem's writer that waits for the readers. */
#define KST_MARK_FAULT BIT(0)
#define KST_MARK_READERS BIT(1)

bool kst_is_waiting_text(unsigned long frame);
void kst_text_init(void);
bool kst_text_known(void);
unsigned int kst_walk_caller_index(const struct kst_walk *walk);
u32 kst_walk_marks(const struct kst_walk *walk);

#endif
