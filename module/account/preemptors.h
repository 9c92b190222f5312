/* SPDX-License-Identifier: GPL-2.0 */
/* Who had the CPU that a thread waited for, while KST_BLAME is active. */
#ifndef KSTALL_ACCOUNT_PREEMPTORS_H
#define KSTALL_ACCOUNT_PREEMPTORS_H

#include "core/ledger.h"

void kst_preemptors_switch(const struct kst_thread *out, const struct kst_thread *in,
			   const struct task_struct *next, u64 now);
void kst_preemptors_book(struct kst_ledger *ledger, const struct kst_thread *thread,
			 struct task_struct *task, u64 since, u64 to, bool metered);
void kst_preemptors_migrate(struct task_struct *task);
void kst_preemptors_offline(unsigned int cpu, u64 now);

int kst_preemptors_start(void);
void kst_preemptors_started(void);
void kst_preemptors_stop(void);

#endif
