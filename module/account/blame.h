/* SPDX-License-Identifier: GPL-2.0 */
/* Books who is behind a wait. */
#ifndef KSTALL_ACCOUNT_BLAME_H
#define KSTALL_ACCOUNT_BLAME_H

#include "core/ledger.h"

void kst_blame_wait(struct kst_ledger *ledger, struct kst_thread *thread, struct task_struct *task,
		    const struct kst_interval *wait, u64 now, bool unfinished);

#endif
