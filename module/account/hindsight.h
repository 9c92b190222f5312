/* SPDX-License-Identifier: GPL-2.0 */
/* Books what only the end of a wait, or a look at one that goes on, shows about its cause. */
#ifndef KSTALL_ACCOUNT_HINDSIGHT_H
#define KSTALL_ACCOUNT_HINDSIGHT_H

#include "core/ledger.h"

/* Books the part of a wait for a CPU that a limit took. The owner, or the walker under RCU. */
void kst_hindsight_queued(struct kst_thread *thread, struct task_struct *task, u64 now);
void kst_hindsight_migrates(struct task_struct *task, int to_cpu);

/* For a watched wait: in the thread that ends it, and in its owner just before it ends. */
void kst_hindsight_waking(struct kst_thread *thread, struct task_struct *task);
u32 kst_hindsight_blocked(struct kst_thread *thread, struct task_struct *task, u64 now);

#endif
