/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Fits the Universal Scalability Law, and Amdahl's law, which is the same without kappa:
 *
 *	X(n) = lambda n / (1 + sigma (n - 1) + kappa n (n - 1))
 */
#ifndef KSTALL_SCALE_USL_H
#define KSTALL_SCALE_USL_H

#include "scale/loads.h"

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
	char *problem; /* the cause and the fix, if none is supported */
};

/* Sorts and keeps @points. */
struct scaling *scaling_new(GArray *points);
void scaling_free(struct scaling *scaling);

double fit_throughput(const struct fit *fit, double n);

/* The load with the most throughput: infinite where the curve never turns down. */
struct estimate fit_peak(const struct fit *fit);

static inline const struct size *largest_size(const struct scaling *scaling)
{
	return &g_array_index(scaling->sizes, struct size, scaling->sizes->len - 1);
}

#endif
