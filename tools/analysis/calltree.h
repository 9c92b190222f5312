/* SPDX-License-Identifier: GPL-2.0 */
/* A profile's stacks merged from the root: the boxes of a flame graph. */
#ifndef KSTALL_ANALYSIS_CALLTREE_H
#define KSTALL_ANALYSIS_CALLTREE_H

#include "recording/profile.h"

struct call {
	const char *name; /* not terminated */
	int name_length;
	int depth;
	double weight;
	double before; /* as in struct profile_stack */
	double by_reason[KST_NR_BUCKETS + 1]; /* KST_UNKNOWN: stacks without a reason */
	struct call *first_child;
	struct call *next_sibling;
	bool kept; /* false: too narrow, and its children were never looked for */

	/* Its stacks in the profile, and where the next frame starts in each. */
	guint first, end;
	size_t next_offset;
};

struct calltree {
	struct call *root;
	bool pruned;
	GPtrArray *calls;
};

/*
 * Keeps the @max_calls heaviest calls. Only those are expanded, so memory follows the number of
 * stacks, however deep and distinct they are. @profile must outlive the tree.
 */
struct calltree *calltree_new(const struct profile *profile, size_t max_calls);
void calltree_free(struct calltree *tree);

#endif
