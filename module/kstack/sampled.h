/* SPDX-License-Identifier: GPL-2.0 */
/* The stacks of samples. */
#ifndef KSTALL_KSTACK_SAMPLED_H
#define KSTALL_KSTACK_SAMPLED_H

#include "text.h"

struct kst_span kst_function_at(unsigned long address);
void kst_functions_changed(void);
u32 kst_walk_sample(struct pt_regs *regs, bool held_back, unsigned long *ip);

#endif
