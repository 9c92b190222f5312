/* SPDX-License-Identifier: GPL-2.0 */
/* Where a recording's time went: its buckets ranked, each with its threads and stacks. */
#ifndef KSTALL_ANALYSIS_SUMMARY_H
#define KSTALL_ANALYSIS_SUMMARY_H

#include "recording/recording.h"

/* A thread whose futex waits last this long on average is parked, and not held up. */
#define IDLE_FUTEX_MS 100

enum activity {
	ACTIVITY_STALLED,
	ACTIVITY_RUNNING,
	ACTIVITY_IDLE,
	NR_ACTIVITIES,
};

/* The part of a bucket that belongs to the threads of one name, or to stacks with one outline. */
struct share {
	const char *name;
	u64 ns;
	u64 count; /* of threads, or of waits */
	u64 pid; /* threads: 0 unless there is just one */
	const struct wait *example; /* stacks: the longest sum among them */
};

struct item {
	enum kst_bucket bucket;
	enum activity activity;
	u64 ns;
	u64 nr_waits;
	u64 counted_ns; /* the time of those waits: some time has no count */
	GPtrArray *threads; /* of struct share, largest first */
	GPtrArray *stacks; /* likewise */
	GPtrArray *callers; /* likewise, named by their user frames */
};

struct summary {
	const struct recording *recording;
	u64 nr_threads;
	u64 ns[NR_ACTIVITIES];
	GPtrArray *items[NR_ACTIVITIES]; /* largest first; none is empty */
	char **outlines; /* two for each stack, blocked and preempted, made when needed */
};

enum activity activity_of(const struct thread *thread, enum kst_bucket bucket);

struct summary *summary_new(const struct recording *recording);
void summary_free(struct summary *summary);

#endif
