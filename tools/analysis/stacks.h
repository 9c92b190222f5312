/* SPDX-License-Identifier: GPL-2.0 */
/* What can be made of stacks. */
#ifndef KSTALL_ANALYSIS_STACKS_H
#define KSTALL_ANALYSIS_STACKS_H

#include "recording/profile.h"

/* outline.c: a stack in one line, such as "pwrite64() > ... > ext4_file_write_iter > down_write". */
const char *stack_outline(const char *frames, bool preempted);

/* The outline's last two steps. */
const char *stack_place(const char *frames);

/* The last of a user stack's @frames that fit on such a line after "from ". */
const char *user_stack_outline(const char *frames);

/* Whether @frame is entry code or the scheduler. */
bool frame_is_plumbing(const char *frame);

/* functions.c: weighted stacks, summed by function. */
struct function {
	const char *name;
	u64 nr_samples; /* behind self */
	double self; /* of the stacks that end in it */
	double total; /* of those that hold it, each counted once */
	u64 last_stack;
	struct details {
		double irqs_off; /* the part of self with interrupts masked, seen or inferred */
		struct groups callers; /* they split the total */
		struct groups threads; /* they split self */
	} details[]; /* one, if it is of samples */
};

struct functions {
	const char *comm; /* NULL unless they are of one thread name */
	u64 total, nr_samples, nr_stacks;
	u64 idle; /* not in the total */
	u64 irqs_off, held_back; /* the second is the part of the first that is inferred */
	struct groups groups; /* of struct function */
	GPtrArray *ranked; /* by self and then by total */
};

/* The samples of @event, which comes from samples_event(). */
struct functions functions_of_samples(const struct recording *recording, const char *event,
				      bool with_callers);

/* The same for each thread name: a list of struct functions, largest first. */
GPtrArray *functions_by_thread(const struct recording *recording, const char *event,
			       bool with_callers);

/* Adds each stack's leaf to @known, where that of a wait is the last before the scheduler's. */
void functions_note_leaves(struct groups *known, const struct profile *profile);

/* As shares of the profile. Unless @known is NULL, it leaves out the functions that are not there. */
struct functions functions_of_profile(const struct profile *profile, const struct groups *known);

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
	double value[NR_SIDES];
	double total[NR_SIDES]; /* a function's, with its callees */
};

#define change_of(value) ((value)[AFTER] - (value)[BEFORE])

/*
 * These return an array of struct change, from the largest growth to the largest drop. The first has
 * each function's self and total, as shares of their run; with @only_leaves, only where it has a self.
 */
GArray *diff_functions(struct profile *const profiles[NR_SIDES], bool only_leaves);

/* The threads' seconds in each bucket, for each second of the window. */
GArray *diff_buckets(const struct recording *const recordings[NR_SIDES]);

/* For folded stacks, which have no window: each reason's share. */
GArray *diff_reasons(struct profile *const profiles[NR_SIDES]);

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
	struct profile *(*fold_time)(const struct recording *recording, GError **error);
};

const struct kind *kind_find(const char *name);
struct source source_open(const char *path);

/* @event is NULL for the first. */
struct profile *source_profile(const struct source *source, const struct kind *kind,
			       const char *event, bool with_idle);

#endif
