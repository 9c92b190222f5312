/* SPDX-License-Identifier: GPL-2.0 */
/* What can be made of stacks. */
#ifndef KSTALL_ANALYSIS_STACKS_H
#define KSTALL_ANALYSIS_STACKS_H

#include "recording/recording.h"

/* outline.c: a stack in one line, such as "pwrite64() > ... > ext4_file_write_iter > down_write". */
const char *stack_outline(const char *frames, bool preempted);

/* The outline's last two steps. */
const char *stack_place(const char *frames);

/* A long name of C++ or Rust loses its templates' arguments, and all scopes but the innermost. */
const char *function_abridge(const char *name);

/* The last of a user stack's @frames that fit on such a line after "from ". */
const char *user_stack_outline(const char *frames);

/* How many of a stack's frames say where it is: not a wait's reason, nor the scheduler's. */
guint depth_of_leaf(const GPtrArray *names, bool is_wait);

/* functions.c: samples, summed by function. */
struct function {
	const char *name;
	u64 self, nr_samples; /* of the stacks that end in it */
	u64 total; /* of those that hold it, each counted once */
	u64 irqs_off; /* the part of self with interrupts masked, seen or inferred */
	struct groups callers; /* they split the total */
	struct groups threads; /* they split self */
	const struct sample *counted; /* the last one in the total */
};

struct functions {
	const char *comm; /* NULL unless they are of one thread name */
	u64 total, nr_samples;
	u64 idle; /* not in the total */
	u64 irqs_off, held_back; /* the second is the part of the first that is inferred */
	struct groups groups; /* of struct function */
	GPtrArray *ranked; /* by self and then by total */
};

#define UNNAMED_CODE "unnamed code of "

enum detail {
	ONLY_LEAVES, /* and all the unnamed code of a file is one function */
	WITH_TOTALS,
	WITH_CALLERS,
};

/* The samples of @event, which comes from samples_event(), in the threads of one name or in all. */
struct functions functions_of_name(const struct recording *recording, const char *event,
				   const char *comm, enum detail detail);
#define functions_of_samples(recording, event, detail) \
	functions_of_name(recording, event, NULL, detail)

/* The same for each thread name: a list of struct functions, largest first. */
GPtrArray *functions_by_thread(const struct recording *recording, const char *event,
			       enum detail detail);

/* calltree.c: a profile's stacks merged from the root, which are the boxes of a flame graph. */
struct call {
	struct frame frame;
	int depth;
	double weight;
	guint first, end; /* its stacks in the profile */
};

/* The @max_calls heaviest calls, each before those that it makes. Sets @pruned if there are more. */
GArray *find_calls(const struct profile *profile, guint max_calls, bool *pruned);

/* diff.c: what grew and what shrank between two runs of any lengths. */
enum side {
	BEFORE,
	AFTER,
	NR_SIDES,
};

struct change {
	const char *name;
	const struct profile_stack *counted; /* the last one in a total */
	double value[NR_SIDES];
	double total[NR_SIDES]; /* a function's, with its callees */
};

#define change_of(value) ((value)[AFTER] - (value)[BEFORE])

/*
 * These return a list of struct change, from the largest growth to the largest drop. The first has
 * each function's self and total, as shares of their run; with @only_leaves, only where it has a self.
 */
GPtrArray *diff_functions(struct profile *const profiles[NR_SIDES], bool only_leaves);

/* The threads' seconds in each bucket, for each second of the window. */
GPtrArray *diff_buckets(const struct recording *const recordings[NR_SIDES]);
/* The same without idle time. NULL unless both have the causes. */
GPtrArray *diff_causes(const struct recording *const recordings[NR_SIDES]);

/* For folded stacks, which have no window: each reason's share. */
GPtrArray *diff_reasons(struct profile *const profiles[NR_SIDES]);

/* Every stack of both, in percent, each run making up half. */
struct profile *diff_stacks(struct profile *const profiles[NR_SIDES]);

/* source.c: a file that a command takes stacks from. Failures are fatal. */
struct source {
	const char *name; /* for messages */
	struct recording *recording; /* or else: */
	struct profile *folded;
};

struct kind {
	const char *name;
	const char *title;
	/* NULL for the kind that weighs samples, not time. */
	struct profile *(*fold_time)(const struct recording *recording);
};

const struct kind *kind_find(const char *name);
struct source source_open(const char *path);

/* @event is NULL for the first. */
struct profile *source_profile(const struct source *source, const struct kind *kind,
			       const char *event, bool with_idle);

#endif
