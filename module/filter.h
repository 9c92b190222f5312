/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_FILTER_H
#define KSTALL_FILTER_H

#include <linux/sched.h>

#define KST_MAX_PIDS 256

struct cgroup;

/* Holding each process's struct pid keeps a reused number from matching. */
struct kst_pids {
	u64 since; /* children that are forked from then on belong as well */
	unsigned int count;
	struct pid *tgids[KST_MAX_PIDS];
};

/* Probes, or under RCU. An empty setting matches every task. */
bool kst_filter_pids(struct task_struct *task);
bool kst_filter_cgroup(struct task_struct *task);
bool kst_filter_has_cgroup(void);
bool kst_filter_is_off(void);

/* The caller keeps the argument alive until it has set another, or NULL. */
void kst_filter_set_pids(const struct kst_pids *pids);
void kst_filter_set_cgroup(struct cgroup *cgroup);
void kst_filter_apply(bool pids_changed);

#endif
