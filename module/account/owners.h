/* SPDX-License-Identifier: GPL-2.0 */
/* Books who had the lock or the other end that a thread waited for, while KST_OWNERSHIP is active. */
#ifndef KSTALL_ACCOUNT_OWNERS_H
#define KSTALL_ACCOUNT_OWNERS_H

#include "causes/clues.h"
#include "core/ledger.h"

struct inode;

/* In the thread that ends a watched wait. */
void kst_owners_waking(struct kst_thread *thread, struct kst_clues *clues);
/* The owner, or the walker if the wait is @unfinished. */
void kst_owners_book(struct kst_ledger *ledger, struct kst_thread *thread, u32 why, u64 from,
		     u64 to, bool unfinished);
/* Any context. */
void kst_owners_dirty(struct inode *inode, size_t bytes);

/* Walker. */
int kst_owners_start(void);
void kst_owners_stop(void);

#endif
