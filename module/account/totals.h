/* SPDX-License-Identifier: GPL-2.0 */
/* Each thread's running totals by cause, while KST_TOTALS is active. Only differences mean anything. */
#ifndef KSTALL_ACCOUNT_TOTALS_H
#define KSTALL_ACCOUNT_TOTALS_H

#include "core/ledger.h"

/* The last readings of so many exited threads are kept. */
#define KST_KEPT_EXITS 2048

struct kst_reading {
	u64 serial;
	u64 cgroup_id;
	struct kst_who who;
	u32 tgid;
	u8 listeners;
	bool exited;
	s64 ns[KST_NR_TOTALS];
};

/* Probes. The first books the time that is not yet traced. */
void kst_totals_book(const struct kst_thread *thread, enum kst_bucket bucket, u64 what, u64 to);
void kst_totals_interrupt(const struct kst_thread *thread, enum kst_bucket bucket, u64 what,
			  u32 why, u64 ns);
void kst_totals_exit(const struct kst_thread *thread, struct task_struct *task);

/* Walker; the first under RCU. The last gives -EAGAIN too soon for that exit, and -ENOENT too late. */
void kst_totals_read(const struct kst_thread *thread, struct task_struct *task,
		     struct kst_reading *reading);
u64 kst_totals_nr_exits(void);
int kst_totals_read_exit(u64 nth, struct kst_reading *reading);

int kst_totals_start(void);
void kst_totals_stop(void);

#endif
