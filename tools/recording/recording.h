/* SPDX-License-Identifier: GPL-2.0 */
/* A recording: the snapshot's sections as structures, checked and linked to each other. */
#ifndef KSTALL_RECORDING_RECORDING_H
#define KSTALL_RECORDING_RECORDING_H

#include <kstall/buckets.h>

#include "format/snapshot.h"

/* The keys come first, because the rows are indexed by them. */
struct thread {
	u64 row;
	u64 pid;
	u64 tgid;
	u64 nr_threads;
	u64 exited;
	u64 total_ns;
	u64 bucket_ns[KST_NR_BUCKETS];
	const char *comm;
	u64 nr_waits[KST_NR_BUCKETS]; /* summed from the waits */
};

struct stack {
	u64 id;
	const char *frames; /* root first, joined by ';' */
};

struct wait {
	u64 row;
	u64 stack_id;
	const char *reason_name;
	u64 count;
	u64 total_ns;
	struct thread *thread;
	const struct stack *stack;
	enum kst_bucket reason;
	u64 user_stack_id;
	const struct user_stack *user; /* or NULL */
};

/* No sum of a recording's times overflows. */
struct recording {
	char *text;
	struct snapshot *snapshot;
	const struct status *status;
	GArray *threads;
	GArray *stacks;
	GArray *waits;
	bool has_waits;
	/* See samples.h. */
	GArray *samples;
	GArray *objects;
	char **events;
	bool has_samples;
	struct culprits *culprits;
	struct user_stacks *user;
};

/* Takes over @text, also when it fails. */
struct recording *recording_parse(char *text, GError **error);
void recording_free(struct recording *recording);

/* The same for a command: dies with a message about @name. */
struct recording *recording_parse_or_die(char *text, const char *name);

/* KST_UNKNOWN unless the @length bytes at @name are an off-CPU reason. */
enum kst_bucket reason_from_name(const char *name, size_t length);

#endif
