/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Why throughput falls behind. Where n workers scale, a unit of work takes the same thread time at
 * every n. Where they don't, it takes more, and the ledger says in which bucket, lock and stack.
 */
#ifndef KSTALL_SCALE_GROWTH_H
#define KSTALL_SCALE_GROWTH_H

#include "recording/recording.h"

enum cost_kind {
	COST_BUCKET,
	COST_LOCK,
	COST_STACK,
	NR_COST_KINDS,
};

struct cost {
	enum cost_kind kind;
	enum kst_bucket bucket; /* KST_UNKNOWN for a lock, on which threads can both spin and block */
	char *name;
	double *ns; /* at each size; per unit of work after growth_finish() */
	double growth_ns; /* from the smallest size to the largest */
	bool grows; /* by enough to matter */
};

struct growth {
	guint nr_sizes;
	double *work; /* at each size */
	double *total_ns; /* at each size, per unit of work */
	GHashTable *by_key;
	GPtrArray *costs[NR_COST_KINDS]; /* what grew most comes first */
};

struct growth *growth_new(guint nr_sizes);
void growth_free(struct growth *growth);

/* Adds a run that did @work. Sizes are numbered from the smallest. */
void growth_add(struct growth *growth, guint size, double work, const struct recording *recording);

/* Call it once every size has a run. */
void growth_finish(struct growth *growth);

#endif
