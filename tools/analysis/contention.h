/* SPDX-License-Identifier: GPL-2.0 */
/* Locks and futexes, summed over the threads that waited for them. Arrays have the largest first. */
#ifndef KSTALL_ANALYSIS_CONTENTION_H
#define KSTALL_ANALYSIS_CONTENTION_H

#include "analysis/groups.h"
#include "recording/culprits.h"

struct waiting {
	u64 ns;
	u64 count;
	u64 max_ns;
	u64 max_waiters; /* locks only */
};

struct caller {
	struct waiting waiting;
	const char *name;
};

struct holder {
	u64 ns; /* that others waited */
	u64 bucket_ns[KST_NR_BUCKETS];
	struct party party;
	const struct holding *blocked[KST_NR_BUCKETS]; /* the largest with a stack, or NULL */
};

struct lock {
	struct waiting waiting;
	const struct lock_wait *largest; /* gives the type, address and name */
	bool shared; /* more than one thread waited for it */
	u64 unknown_ns; /* without a known holder */
	GPtrArray *callers;
	GPtrArray *holders;
};

/* The waits of one process at one address that one waker ended. */
struct futex {
	struct waiting waiting;
	const struct futex_wait *largest; /* gives the address and the waker, and a thread */
};

GPtrArray *rank_locks(const struct recording *recording);
GPtrArray *rank_futexes(const struct recording *recording);

/* The one among @locks that @wait was for. */
const struct lock *find_lock(const GPtrArray *locks, const struct lock_wait *wait);

/* KST_UNKNOWN if all are empty. */
enum kst_bucket largest_bucket(const u64 *bucket_ns);

#endif
