/* SPDX-License-Identifier: GPL-2.0 */
/* Lock waits in detail, while KST_LOCKS is active: which lock, whose, and how many wait. */
#ifndef KSTALL_ACCOUNT_CONTENTION_H
#define KSTALL_ACCOUNT_CONTENTION_H

#include "core/ledger.h"

/* In the waiting context. @thread is the current one, or NULL in an interrupt. */
void kst_contention_begin(struct kst_thread *thread, const void *lock, enum kst_lock_type type,
			  bool reads, u64 now, const unsigned long *here);
void kst_contention_end(struct kst_thread *thread, const void *lock, int ret, u64 now,
			const unsigned long *here);
u32 kst_contention_holder(const struct kst_thread *thread);
u16 kst_contention_name(const struct kst_thread *thread, enum kst_lock_type type);
void kst_contention_sleeps(struct kst_thread *thread, u64 now);

/* For a percpu-rwsem's writer: as it leaves its CPU, and as any lock's waiter is queued. Owner. */
void kst_contention_awaits_readers(struct kst_thread *thread, u64 now, const unsigned long *here);
void kst_contention_readers_gone(struct kst_thread *thread, struct task_struct *task, u64 now);

/* In the waker, for a thread that waits for a lock. */
void kst_contention_woken(struct kst_thread *thread, struct task_struct *task);

/* Walker. */
void kst_contention_census(u32 census, struct kst_thread *thread, struct task_struct *task);
void kst_contention_sync(struct kst_thread *thread);
void kst_contention_join(struct kst_thread *thread);
void kst_contention_unfinished(struct kst_ledger *ledger, struct kst_thread *thread, u64 now,
			       bool last);

/* For a thread that is blocked on a lock. Its owner, or the walker. */
void kst_contention_explain(struct kst_thread *thread, u64 now, struct kst_stall *stall);

void kst_contention_watch(struct kst_thread *thread);
int kst_contention_start(void);
void kst_contention_started(void);
void kst_contention_stop(void);

#endif
