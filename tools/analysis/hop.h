/* SPDX-License-Identifier: GPL-2.0 */
/* One step towards the cause of a stall: what a thread waited for, and who made it wait. */
#ifndef KSTALL_ANALYSIS_HOP_H
#define KSTALL_ANALYSIS_HOP_H

#include "analysis/contention.h"

/* A thread's time in a bucket; with a stack, only the time there. */
struct lead {
	const struct thread *thread;
	enum kst_bucket bucket;
	const struct stack *stack;
};

enum role {
	ROLE_HOLDER,
	ROLE_WAKER,
	ROLE_PREEMPTOR,
};

struct hop {
	struct lead lead;
	enum role role;
	u64 ns; /* that the thread waited */
	const struct lock_wait *lock; /* for a holder */
	u64 max_waiters;
	const char *futex; /* its address, or NULL */

	/* Of @whole_ns, @part_ns go to the culprit; for a lock, to all its known holders. */
	struct party culprit; /* its comm is NULL if it is not known */
	u64 nr_others;
	u64 part_ns;
	u64 whole_ns;
	bool pooled; /* these figures are those of all the lock's waiters */
	bool estimated;

	/* Where the holders' @part_ns, or a waker's whole window, mostly went. */
	struct lead next; /* its bucket is KST_UNKNOWN if that is not known; its thread may be NULL */
	u64 state_ns;
	u64 state_whole_ns;
};

/* Fails if the recording has nothing on @lead. @locks are from rank_locks(). */
bool hop_find(struct hop *hop, const struct recording *recording, const GPtrArray *locks,
	      struct lead lead);

static inline bool waits_for_cpu(enum kst_bucket bucket)
{
	return bucket == KST_RUNQ || bucket == KST_PREEMPTED;
}

#endif
