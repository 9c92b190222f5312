/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is known about a thread's waits beside their causes, while KST_REASONS is active. The owner
 * writes it as a wait begins and ends, and the waker in between. The walker fills in what it finds
 * out about a sleeper.
 */
#ifndef KSTALL_CAUSES_CLUES_H
#define KSTALL_CAUSES_CLUES_H

#include "base/active.h"
#include "core/ledger.h"
#include "threads/table.h"

/* The block I/O of a thread, or of an io_uring or AIO context. Whoever submits or ends some. */
struct kst_io {
	atomic_t held; /* by io.max */
	atomic_t flying; /* a thread's own is not counted */
	u32 disk;
	u32 limit; /* the cgroup that last held some back */
	u64 submitted;
	u64 released;
	u64 busy_since;
	u64 done;
};

/* Timed waits on one futex that have followed one another, and timed out. */
struct kst_series {
	unsigned long futex;
	u64 start;
	/* What they have had booked as a condition's, in the window that began at @window. */
	u64 window;
	u64 ns;
	u64 count;
};

struct kst_clues {
	/* The thread that the rest is about. The counts of @io outlast it. */
	u64 serial;
	/* Who had the lock or the other end at the time @seen, which is 0 if nobody is known to. */
	struct kst_who owner;
	u64 seen;
	/* What stands for the lock in the log of releases, or 0. */
	u64 lock;
	enum kst_cause cause;
	/* The futex has a value that a mutex shares with a counter, and only the waker can tell. */
	bool doubtful;
	bool timed;
	bool searched; /* for its owner */
	/* A futex that this thread and its waker take turns to wait for, as they do for a GIL. */
	unsigned long contended;
	struct kst_series series;
	/* Of a real-time thread's last wakeup: see account/latency.h. */
	struct {
		u64 due; /* or 0 if it was no timer's */
		u32 switches; /* the task's count, which stays until it has run */
		s32 ousts; /* the pid of the thread that was to make way, 0 for idle, or -1 */
	} wakeup;
	struct kst_io io;
};

extern struct kst_extra kst_all_clues;

static inline struct kst_clues *kst_clues_of(const struct kst_thread *thread)
{
	struct kst_clues *clues = kst_extra_of(&kst_all_clues, thread);

	if (unlikely(clues->serial != thread->serial)) {
		memset(clues, 0, offsetof(struct kst_clues, io));
		clues->io.submitted = 0;
		clues->serial = thread->serial;
	}
	return clues;
}

/* Whether to look for who is behind @thread's waits. A path can lead through any thread. */
static inline bool kst_is_followed(const struct kst_thread *thread)
{
	return READ_ONCE(thread->row) || READ_ONCE(kst_tracing);
}

/* For a wait that the waker, and the owner at its end, are to look at. */
static inline struct kst_clues *kst_watch(struct kst_thread *thread, enum kst_cause cause, u64 lock)
{
	struct kst_clues *clues = kst_clues_of(thread);

	clues->seen = 0;
	clues->lock = lock;
	clues->cause = cause;
	clues->doubtful = false;
	clues->timed = false;
	clues->searched = false;
	WRITE_ONCE(thread->watched, true);
	return clues;
}

#endif
