/* SPDX-License-Identifier: GPL-2.0 */
/*
 * On PREEMPT_RT a softirq runs in a thread, which can be preempted in the middle of it. So it is a
 * state of that thread, like reclaim. Probes, while KST_INTERRUPTS is active.
 */
#ifndef KSTALL_ACCOUNT_SOFTIRQS_H
#define KSTALL_ACCOUNT_SOFTIRQS_H

#include "core/thread.h"

void kst_softirq_begins(unsigned int nr, u32 why, const unsigned long *here);
void kst_softirq_ends(u32 why, const unsigned long *here);
/* For a switch between threads of which one is in a softirq. The other may be NULL. */
void kst_softirqs_switch(const struct kst_thread *out, const struct kst_thread *in);

/* Walker. */
int kst_softirqs_start(void);
void kst_softirqs_stop(void);

#endif
