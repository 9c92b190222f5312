/* SPDX-License-Identifier: GPL-2.0 */
/* Spells stacks out. Process context. */
#ifndef KSTALL_KSTACK_SYMBOLS_H
#define KSTALL_KSTACK_SYMBOLS_H

#include <linux/kallsyms.h>
#include <linux/module.h>

#include "stacks.h"

#define KST_STACK_TEXT_LEN (KST_MAX_FRAMES * 128)

static inline bool kst_in_module(unsigned long address, const struct module *module, bool init_only)
{
	return init_only ? within_module_init(address, module) : within_module(address, module);
}

enum kst_order {
	KST_ROOT_FIRST,
	KST_LEAF_FIRST
};

const char *kst_stack_text(struct kst_stacks *stacks, u32 id, enum kst_order order, char *buffer);
u64 kst_stack_text_hash(struct kst_stacks *stacks, u32 id, char *buffer);
void kst_stacks_keep_names(struct kst_stacks *stacks, const struct module *module, bool init_only);
bool kst_stack_is_retired(const struct kst_stacks *stacks, u32 id);
void kst_stack_free_text(struct kst_stack *stack);

#endif
