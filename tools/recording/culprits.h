/* SPDX-License-Identifier: GPL-2.0 */
/* The sections of a recording that say who caused a wait. See Documentation/snapshot.md. */
#ifndef KSTALL_RECORDING_CULPRITS_H
#define KSTALL_RECORDING_CULPRITS_H

#include "recording/recording.h"

/* A thread as another's wait names it: it need not have a row. With pid 0, it is no thread. */
struct party {
	u64 pid;
	const char *comm;
};

struct wake {
	struct wait wait; /* the part that this waker ended */
	struct party waker;
	u64 waker_stack_id;
	const struct stack *waker_stack;
	u64 waker_user_stack_id;
	const struct user_stack *waker_user; /* or NULL */
};

/* How the rows about a thread's waits start. */
struct waited {
	u64 row;
	u64 total_ns;
	const struct thread *thread; /* NULL for row 0: interrupts, and waits that found no room */
};

struct preemption {
	struct waited waited;
	struct party by;
	u64 estimated_ns;
};

struct lock_wait {
	struct waited waited;
	const char *type;
	const char *addr;
	const char *name;
	const char *caller;
	u64 count;
	u64 max_ns;
	u64 max_waiters;
};

struct futex_wait {
	struct waited waited;
	const char *addr;
	struct party waker;
	u64 count;
	u64 max_ns;
};

struct holding {
	const char *addr;
	struct party holder;
	u64 total_ns;
	u64 bucket_ns[KST_NR_BUCKETS];
	u64 stack_id;
	const struct stack *stack; /* NULL unless the holder was blocked */
};

struct stall {
	u64 total_ns;
	u64 start_ns;
	struct party thread;
	u64 tgid;
	const char *reason;
	u64 unfinished;
	struct party waker; /* its comm is NULL where there is none, */
	struct party holder; /* and so is this one's */
	const char *holder_state;
	const char *lock; /* or NULL */
	u64 stack_id;
	const struct stack *stack;
};

/* A section that was not collected has no rows. */
struct culprits {
	GArray *wakes;
	GArray *preemptions;
	GArray *lock_waits;
	GArray *futex_waits;
	GArray *holdings;
	GArray *stalls; /* the longest first */
};

struct culprits *culprits_new(void);
void culprits_free(struct culprits *culprits);

/* Fills in @recording's, once it has its threads and stacks. */
bool culprits_read(struct recording *recording, GError **error);

bool party_is_interrupt(const struct party *party);

#endif
