/* SPDX-License-Identifier: GPL-2.0 */
/* ORC entries in the form in which orc.c caches them. */
#ifndef KSTALL_KSTACK_ORC_H
#define KSTALL_KSTACK_ORC_H

#include <linux/types.h>

/* How far from the frame's end the caller's bp may have been saved, in words. */
#define KST_BP_REACH 16

enum kst_rule_kind {
	KST_RULE_UNUSUAL, /* leave it to the kernel */
	KST_RULE_CALL_SP, /* the frame ends at sp + offset, with a return address */
	KST_RULE_CALL_BP, /* the same from bp */
	KST_RULE_REGS, /* there are pt_regs at sp + offset */
	KST_RULE_END,
};

/* One word, so that CPUs can share the cache without a lock. */
union kst_rule {
	struct {
		s16 offset;
		s8 bp_slot; /* in words from where the offset leads; 0 if bp is unchanged */
		u8 kind;
		s32 frame; /* all kernel code lies in the top 2 GiB */
	};
	u64 word;
};

/* Any context. */
union kst_rule kst_orc_rule(unsigned long frame);
/* The end of the thread's or the interrupt's stack that @here lies on, or else NULL. Probes. */
const unsigned long *kst_stack_top(const unsigned long *here);

#endif
