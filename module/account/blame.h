/* SPDX-License-Identifier: GPL-2.0 */
/* Books who is behind a wait. */
#ifndef KSTALL_ACCOUNT_BLAME_H
#define KSTALL_ACCOUNT_BLAME_H

#include "core/ledger.h"

void kst_blame_wait(struct kst_ledger *ledger, struct kst_thread *thread, struct task_struct *task,
		    enum kst_bucket reason, u32 why, u64 length, u64 now, bool unfinished);
void kst_blame_ended(struct kst_ledger *ledger, struct kst_thread *thread, struct task_struct *task,
		     enum kst_bucket reason, u32 why, u64 ns);

#endif
