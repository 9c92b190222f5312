/* SPDX-License-Identifier: GPL-2.0 */
/* What the timeline says: paths, outliers, and the verdict. See Documentation/concepts.md. */
#ifndef KSTALL_ANALYSIS_PATH_H
#define KSTALL_ANALYSIS_PATH_H

#include "recording/recording.h"

/* path.c. A path is a tree, in which like stretches that were reached in the same way are one node. */
struct node {
	struct node *via; /* the wait that it explains, or NULL in the span's own thread */
	struct party thread;
	const char *rival; /* the name of who had the CPU, or NULL */
	const struct stack *stack; /* or NULL */
	struct cause cause;
	enum kst_bucket bucket;

	/* These are of its longest stretch. */
	const struct kst_stretch *longest;
	const struct naming *naming, *rival_naming;

	u64 self_ns, count; /* as a step */
	u64 total_ns; /* with what it waited for, known or not */
	const struct kst_stretch *counted;
	bool closes_cycle;

	/* Of the way from the span's thread, itself included: its start, and the first that... */
	const struct node *top;
	const struct node *victim; /* ... is no wait for a child, if any is */
	const struct node *stall; /* ... is a stall, if any is */
	bool asks; /* whether any waits for a socket's answer */
	guint depth;
	guint mark; /* for the caller */
};

struct moment {
	u64 from, to;
	const struct node *step; /* NULL where it is missing */
};

struct path {
	struct party thread;
	u64 from, to, missing_ns;
	GPtrArray *nodes; /* each after its via */
	GPtrArray *steps; /* those with time of their own, the largest first */
};

struct kst_graph *graph_of(const struct recording *recording);

/* Adds to @moments, unless that is NULL, from the last to the first. */
struct path *path_find(const struct recording *recording, u64 pid, u64 from, u64 to,
		       GArray *moments);

/* Over its time in the window. NULL if the timeline does not know the thread. */
struct path *path_of_thread(const struct recording *recording, const struct thread *thread);

/* NULL unless @pid, which may be 0, ended inside the window. */
struct path *path_of_command(const struct recording *recording, u64 pid);

/* Fills in what follows from the node's via. */
struct node *node_new(struct node node);

static inline enum kst_class class_of(const struct node *node)
{
	return kst_class_of(node->cause.id, node->bucket);
}

/* Whether it only stood before its via in the queue for one lock, and did not hold that yet. */
static inline bool is_ahead(const struct node *node)
{
	return node->via && kst_cause_is_lock(node->cause.id) && node->cause.object &&
	       same_cause(node->cause, node->via->cause) && node->stack == node->via->stack &&
	       node->total_ns > node->self_ns;
}

/* A longer wait was for something else, whatever sent its packet. */
static inline bool is_held_by_tcp(const struct node *node)
{
	return node->longest && node->longest->ending == KST_ENDED_BY_NET_TIMER &&
	       kst_length(node->longest) < NSEC_PER_SEC;
}

/* Whether it had a waiter's priority. */
static inline bool is_boosted(const struct node *node)
{
	return node->longest && node->longest->ending == KST_BOOSTED;
}

static inline bool is_ours(const char *comm)
{
	return comm && (!strcmp(comm, "kstall") || g_str_has_prefix(comm, "kstall-"));
}

/* findings.c. Like steps of a path, summed, or a stall that only the sums show. */
enum weight {
	IGNORED, /* kstall's own doing, or threads that take turns on a CPU */
	WORK,
	CALM, /* a wait that does no harm */
	HARM,
};

struct finding {
	const char *key;
	u64 ns;
	enum weight weight;
	const struct node *root; /* the largest of them */
	const struct path *path; /* or NULL */
	const struct outlier *outlier; /* or NULL */
	u64 waited_ns; /* by the victim, if that is known to be more */
	u64 nr_alike, alike_ns; /* the victim and other threads of its name, if those add much */
	bool is_sampled; /* the time is the victim's, and the root is what a part of that shows */
};

/* Ranked. With @like, only for the waits of the span's thread that have its cause. */
GPtrArray *path_findings(const struct recording *recording, const struct path *path,
			 const struct portion *like, bool is_command);
bool are_partners(const struct recording *recording, const char *a, const char *b);
/* Whether the span's thread was kept waiting by @finding, and was not just out of work. */
bool is_awaited(const struct recording *recording, const struct finding *finding);

/* stalls.c. The stalls of the target's threads that are worth acting on, ranked. */
GArray *find_stalls(const struct recording *recording, bool follows_waiting);
/* A struct sum for each of the names with the most CPU time, or stalled time. Never kstall's. */
GArray *rank_names(const struct recording *recording, bool by_cpu, guint limit);
const struct thread *busiest_thread(const struct recording *recording, const char *comm);

/* outliers.c. The longest first. Those that are worth acting on have the weight HARM. */
GArray *find_outliers(const struct recording *recording, const struct path *command);
/* Its weight is HARM, unless it is kstall's own doing. */
struct finding explain_alarm(const struct recording *recording, const struct outlier *alarm);
#define is_span(alarm) ((alarm)->bucket == KST_UNKNOWN)

/* verdict.c */
struct verdict {
	const struct recording *recording;
	struct finding finding; /* it has no root where there is none */
	bool healthy;
	const struct path *command, *path; /* either may be NULL */
	u64 whole_ns;
	GArray *outliers; /* of struct finding */
};

guint chain_length(const struct finding *finding);
struct verdict find_verdict(const struct recording *recording);

#endif
