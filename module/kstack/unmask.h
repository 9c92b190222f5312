/* SPDX-License-Identifier: GPL-2.0 */
/* What the interrupted code says about masked interrupts. Any context. */
#ifndef KSTALL_KSTACK_UNMASK_H
#define KSTALL_KSTACK_UNMASK_H

#include <linux/ptrace.h>

enum kst_unmask {
	KST_UNMASK_NO,
	KST_UNMASK_MAYBE,
	KST_UNMASK_YES,
};

/* Whether the instructions before @ip reopened interrupts. */
enum kst_unmask kst_unmask_before(unsigned long ip);
bool kst_irqs_were_off(struct pt_regs *regs);

#endif
