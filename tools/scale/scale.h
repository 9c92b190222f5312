/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of kstall scale. */
#ifndef KSTALL_SCALE_SCALE_H
#define KSTALL_SCALE_SCALE_H

#include "recording/recording.h"

/* loads.c: a table of load and throughput, as people and spreadsheets save it. */
struct point {
	double n;
	double throughput;
};

/* Within these bounds, the fit's sums of squares neither overflow nor vanish. */
static inline bool is_throughput(double value)
{
	return value >= 1e-30 && value <= 1e30;
}

/* An array of struct point. Cuts up @text. */
GArray *loads_parse(char *text);

/*
 * usl.c: fits the Universal Scalability Law, and Amdahl's law, which is the same without kappa:
 *
 *	X(n) = lambda n / (1 + sigma (n - 1) + kappa n (n - 1))
 */
/* One more than the law has coefficients, or there would be nothing left to judge it by. */
#define USL_MIN_SIZES 4

/* A curve that misses the sizes' means by more than this part does not fit. */
#define USL_MAX_MISFIT 0.15

enum coefficient {
	LAMBDA,
	SIGMA,
	KAPPA,
	NR_COEFFICIENTS,
};

/* With its 95% interval. */
struct estimate {
	double value;
	double low;
	double high;
};

struct fit {
	struct estimate of[NR_COEFFICIENTS];
	double misfit; /* the root mean square of the relative errors */
};

/* The points of one load. */
struct size {
	double n;
	guint runs;
	double mean;
	double min;
	double max;
};

struct scaling {
	const GArray *points;
	GArray *sizes; /* ascending */
	struct fit amdahl;
	struct fit usl;
	const struct fit *supported; /* one of those two, or NULL: then neither means anything */
	const char *problem; /* the cause and the fix, if none is supported */
};

/* Sorts and keeps @points. */
struct scaling *scaling_new(GArray *points);

double fit_throughput(const struct fit *fit, double n);

/* The load with the most throughput: infinite where the curve never turns down. */
struct estimate fit_peak(const struct fit *fit);

static inline const struct size *largest_size(const struct scaling *scaling)
{
	return &g_array_index(scaling->sizes, struct size, scaling->sizes->len - 1);
}

/* How a command's work depends on the number of workers. */
enum job {
	JOB_UNKNOWN,
	JOB_DIVIDED, /* every run does the same work */
	JOB_MULTIPLIED, /* every worker does */
};

/* NULL for JOB_UNKNOWN. */
static inline const char *job_name(enum job job)
{
	return job == JOB_DIVIDED ? "divided" : job == JOB_MULTIPLIED ? "multiplied" : NULL;
}

/*
 * growth.c: why throughput falls behind. Where n workers scale, a unit of work takes the same thread time at
 * every n. Where they don't, it takes more, and the ledger says in which bucket, lock and stack.
 */
enum cost_kind {
	COST_BUCKET,
	COST_LOCK,
	COST_STACK,
	NR_COST_KINDS,
};

struct cost {
	struct sum group;
	enum kst_bucket bucket; /* KST_UNKNOWN for a lock, on which threads can both spin and block */
	const char *name;
	double growth_ns; /* from the smallest size to the largest */
	bool grows; /* by enough to matter */
	double ns[]; /* at each size; per unit of work after growth_finish() */
};

struct growth {
	guint nr_sizes;
	double *work; /* at each size */
	double *total_ns; /* at each size, per unit of work */
	struct groups groups[NR_COST_KINDS];
	GPtrArray *costs[NR_COST_KINDS]; /* what grew most comes first */
};

struct growth *growth_new(guint nr_sizes);

/* Adds a run that did @work. Sizes are numbered from the smallest. */
void growth_add(struct growth *growth, guint size, double work, const struct recording *recording);

/* Call it once every size has a run. */
void growth_finish(struct growth *growth);

/* sweep.c: runs a command at several sizes, and measures its throughput. */
#define SIZE_PLACEHOLDER "{n}"

struct sweep {
	char **command;
	GArray *sizes; /* of int: ascending and distinct */
	int repeats;
	GRegex *metric; /* NULL: throughput is work over the elapsed time */
	enum job job; /* says how much work that is; sweep_run() finds out if it is not known */
	struct growth *growth; /* takes the ledger of one more run at each size; NULL: make none */
};

/* Appends a struct point for each timed run. Dies if a run fails, and ends early at Ctrl-C. */
void sweep_run(struct sweep *sweep, GArray *points);

/* view.c: the result of kstall scale as text, JSON and a picture. @growth is NULL without a ledger. */
void scale_print(const struct scaling *scaling, enum job job, const struct growth *growth);
void scale_print_json(const struct scaling *scaling, enum job job, const struct growth *growth);

/* @title is clean text. */
void scale_plot(FILE *stream, const struct scaling *scaling, const char *title);

#endif
