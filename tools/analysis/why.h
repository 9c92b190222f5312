/* SPDX-License-Identifier: GPL-2.0 */
/* Where a recording's time went, and who caused its stalls. Lists have the largest first. */
#ifndef KSTALL_ANALYSIS_WHY_H
#define KSTALL_ANALYSIS_WHY_H

#include "recording/recording.h"

/* summary.c: the buckets or the causes of each class ranked, each with its threads and stacks. */

/* The part of a bucket that belongs to the threads of one name, or to stacks with one outline. */
struct share {
	const char *name;
	u64 ns;
	u64 count; /* of threads, or of waits */
	u64 pid; /* threads: 0 unless there is just one */
	const struct wait *example; /* stacks: the longest sum among them */
};

struct item {
	struct portion largest; /* gives the bucket, or the cause */
	bool is_cause;
	u64 ns, nr_waits;
	u64 counted_ns; /* the time of those waits: some time has no count */
	GPtrArray *threads, *stacks, *objects; /* of struct share */
	GPtrArray *callers; /* likewise, named by their user frames */
};

struct summary {
	const struct recording *recording;
	bool by_cause;
	u64 nr_threads, ns[KST_NR_CLASSES];
	GArray *items[KST_NR_CLASSES]; /* of struct item; none is empty */
};

/* Unless it is @by_cause, an item is always a bucket, and waiting counts as idle. */
struct summary summarise(const struct recording *recording, bool by_cause);
/* The same with only the items' times, and their largest portions. */
struct summary rank_items(const struct recording *recording, bool by_cause);

/* contention.c: locks and futexes, summed over the threads that waited for them. */
struct waiting {
	const char *name; /* for a caller of a lock, its own */
	u64 ns;
	struct waits waits;
};

struct holder {
	const char *key;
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
	struct groups callers; /* of struct waiting */
	struct groups holders;
};

/* The waits of one process at one address that one waker ended. */
struct futex {
	struct waiting waiting;
	const struct futex_wait *largest; /* gives the address and the waker, and a thread */
};

struct groups sum_locks(const struct recording *recording);
struct groups sum_futexes(const struct recording *recording);
const struct lock *find_lock(const struct groups *locks, const struct lock_wait *wait);

/* KST_UNKNOWN if all are empty. */
enum kst_bucket largest_bucket(const u64 *bucket_ns);

/* hop.c: one step towards a cause, from the sums. A lead is a thread's time in a bucket, or only that at a stack. */
struct lead {
	const struct thread *thread;
	enum kst_bucket bucket;
	const struct stack *stack;
	struct cause cause; /* the largest there */
};

enum role {
	ROLE_HOLDER,
	ROLE_WAKER,
	ROLE_PREEMPTOR,
	ROLE_OWNER,
	ROLE_DIRTIER,
};

struct hop {
	struct lead lead;
	enum role role;
	u64 ns; /* that the thread waited */
	const struct lock_wait *lock; /* for a holder */
	u64 max_waiters;
	const char *futex; /* its address, or NULL */

	/* Of @whole_ns, @part_ns go to the culprit; for a lock, to all its known holders. */
	struct party culprit;
	u64 nr_others, part_ns, whole_ns;
	bool pooled; /* these figures are those of all the lock's waiters */
	bool estimated;

	/* Where the culprit's @part_ns mostly went. */
	struct lead next; /* its bucket is KST_UNKNOWN if that is not known; it has no thread */
	u64 state_ns, state_whole_ns;
};

/* Whether naming @cause is the whole answer, so that it needs no hop of its own. */
bool cause_is_final(enum kst_cause cause);
/* Fails if the recording has nothing on @lead. */
bool hop_find(struct hop *hop, const struct recording *recording, const struct groups *locks,
	      struct lead lead);

/* chain.c: the largest stalls, each followed along its path, or for one hop without a timeline. */
#define MAX_HOPS 8

enum chain_end {
	END_RUNNING, /* the last culprit was on a CPU */
	END_QUEUE, /* so were the holders, and several threads waited at once */
	END_CPU, /* someone else had the CPU */
	END_INTERRUPT,
	END_CYCLE,
	END_UNKNOWN, /* no culprit, or none that the recording has more on */
	END_LIMIT,
	END_CAUSE, /* one that no thread is behind, such as cpu.max */
};

struct chain {
	struct hop hops[MAX_HOPS];
	int nr_hops;
	enum chain_end end;
};

/* An array of struct chain, in the order of the stalls that they start from. */
GArray *find_chains(const struct summary *summary);

/* What a recording lacks: data that was lost, the kernel's blind spots, and names. */
/* gaps.c. The loss that @entry of @status counts, with its fix, or NULL if it counts none. */
const char *describe_loss(const struct status *entry, const struct status *status);

/* Tells the user of each loss on stderr. */
void note_losses(const struct status *status);

/* The name of what the kernel can't show, if @entry is about such a thing; else NULL. */
const char *blind_spot_name(const struct status *entry);

/* "5.01 s on 4 CPUs, Linux 6.12.9 x86_64", as far as @status says. */
const char *describe_window(const struct status *status);

/* unnamed.c. A file, and how much has a stack with a frame in it that has no name. */
struct unnamed {
	const char *key;
	u64 ns;
	u64 cpu_ns; /* the part of that which is estimated from the first event's samples */
	const struct user_file *file;
	const struct thread *thread; /* one that ran it, or NULL */
	const void *counted; /* the last row that it was counted for */
};

/* A list of them, the most time first. */
GPtrArray *find_unnamed(const struct recording *recording);
bool user_stacks_are_estimated(const struct recording *recording);

/* A sentence with the remedy. */
const char *describe_unnamed(const struct recording *recording, const struct unnamed *unnamed);

/* Says the above on stderr, for the files that matter. */
void note_user_stack_caveats(const struct recording *recording);

#endif
