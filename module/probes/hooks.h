/* SPDX-License-Identifier: GPL-2.0 */
/* The probes on the kernel's tracepoints that the ledger and the causes need. */
#ifndef KSTALL_PROBES_HOOKS_H
#define KSTALL_PROBES_HOOKS_H

#include "base/hooks.h"

extern struct kst_hooks kst_sched_hooks;
extern struct kst_hooks kst_migrate_hooks;
extern struct kst_hooks kst_hotplug_hooks;
extern struct kst_hooks kst_task_hooks;
extern struct kst_hooks kst_lock_hooks;
extern struct kst_hooks kst_reclaim_hooks;
extern struct kst_hooks kst_irq_hooks;
extern struct kst_hooks kst_dirty_hooks;

/* quota.c and bio.c. Under kst_mutex. */
int kst_quota_start(void);
void kst_quota_stop(void);
int kst_bio_probes_start(void);
void kst_bio_probes_stop(void);

#endif
