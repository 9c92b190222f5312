/* SPDX-License-Identifier: GPL-2.0 */
/* Books what a running thread is in the middle of. @here is KST_HERE of the probe. */
#ifndef KSTALL_ACCOUNT_RUNNING_H
#define KSTALL_ACCOUNT_RUNNING_H

#include "core/entries.h"

void kst_cause_changed(struct kst_thread *thread, u64 now, const unsigned long *here);
void kst_lock_begins(const void *lock, enum kst_lock_type type, bool reads, bool spins,
		     const unsigned long *here);
void kst_rt_lock_begins(const void *lock, bool reads, bool writes, const unsigned long *here);
void kst_lock_ends(const void *lock, int ret, const unsigned long *here);

#endif
