/* SPDX-License-Identifier: GPL-2.0 */
/* What grew and what shrank between two runs of any lengths. */
#ifndef KSTALL_ANALYSIS_DIFF_H
#define KSTALL_ANALYSIS_DIFF_H

#include "recording/profile.h"

enum side {
	BEFORE,
	AFTER,
	NR_SIDES,
};

struct change {
	char *name;
	double value[NR_SIDES];
	double total[NR_SIDES]; /* a function's, with its callees */
};

static inline double change_of(const double value[NR_SIDES])
{
	return value[AFTER] - value[BEFORE];
}

/*
 * These return an array of struct change, from the largest growth to the largest drop. The first
 * has each function's self and total, as shares of their run.
 */
GArray *diff_functions(struct profile *const profiles[NR_SIDES]);

/* The threads' seconds in each bucket, for each second of the window. */
GArray *diff_buckets(const struct recording *const recordings[NR_SIDES]);

/* For folded stacks, which have no window: each reason's share. */
GArray *diff_reasons(struct profile *const profiles[NR_SIDES]);

/* Every stack of both, in percent, each run making up half. The profiles must outlive it. */
struct profile *diff_stacks(struct profile *const profiles[NR_SIDES]);

#endif
