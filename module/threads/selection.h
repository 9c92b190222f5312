/* SPDX-License-Identifier: GPL-2.0 */
/* Which threads the pids and cgroup settings select. */
#ifndef KSTALL_THREADS_SELECTION_H
#define KSTALL_THREADS_SELECTION_H

#include <linux/sched.h>

#include "base/active.h"
#include "core/thread.h"

#define KST_MAX_PIDS 256

struct cgroup;

/* Holding each process's struct pid keeps a reused number from matching. */
struct kst_pids {
	u64 since; /* children that are forked from then on belong as well */
	unsigned int count;
	struct pid *tgids[KST_MAX_PIDS];
};

/* A thread has moved between cgroups, and the janitor has yet to look. */
extern bool kst_selection_stale;

/* Probes, or under RCU. An empty setting matches every task. */
bool kst_in_pids(const struct kst_pids *pids, struct task_struct *task);
bool kst_in_cgroup(struct cgroup *cgroup, struct task_struct *task);
bool kst_filter_pids(struct task_struct *task);
bool kst_filter_cgroup(struct task_struct *task);
bool kst_filter_has_cgroup(void);
bool kst_filter_is_off(void);

/* The caller keeps the argument alive until it has set another, or NULL. */
void kst_select_pids(const struct kst_pids *pids);
void kst_select_cgroup(struct cgroup *cgroup);

static inline bool kst_wants_stack(const struct kst_thread *thread)
{
	return kst_active(READ_ONCE(thread->selected) ? KST_STACKS : KST_EVERY_STACK);
}

#endif
