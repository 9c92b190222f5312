/* SPDX-License-Identifier: GPL-2.0 */
/* The episodes in which a thread reclaims or compacts memory for itself. */
#ifndef KSTALL_ACCOUNT_EPISODES_H
#define KSTALL_ACCOUNT_EPISODES_H

#include "core/thread.h"

enum kst_episode {
	KST_DIRECT,
	KST_MEMCG,
	KST_NODE,
	KST_COMPACT,
	KST_NR_EPISODES,
};

/* In the thread. */
void kst_compaction_order(int order);
void kst_episode_begins(enum kst_episode kind, int order, const unsigned long *here);
void kst_episode_ends(enum kst_episode kind, unsigned long nr_reclaimed, const unsigned long *here);
void kst_reclaim_throttled(struct kst_thread *thread, u64 now);

/* Walker. These time each episode for its event. */
int kst_episodes_start(void);
void kst_episodes_census(u32 census, const struct kst_thread *thread, struct task_struct *task);
void kst_episodes_stop(void);

#endif
