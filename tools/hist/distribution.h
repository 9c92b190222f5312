/* SPDX-License-Identifier: GPL-2.0 */
/* What a histogram's buckets say: count, mean, percentiles and peaks, for each group. */
#ifndef KSTALL_HIST_DISTRIBUTION_H
#define KSTALL_HIST_DISTRIBUTION_H

#include "hist/histogram.h"

#define NR_PERCENTILES 4

enum order {
	ORDER_DEFAULT, /* groups and names by count, numbers by value */
	ORDER_COUNT,
	ORDER_KEY,
};

struct percentile {
	const char *name;
	s128 low, high;
};

struct distribution {
	const char *group;
	GArray *rows; /* of struct bucket, with empty ones for the gaps when in order of value */
	u64 count;
	u64 tallest;
	u64 cut_count[NR_CUTS]; /* these are in none of the other figures */
	u64 cut_ns[NR_CUTS];
	double total; /* of the values, in the field's unit; NAN if the buckets don't tell */
	int nr_peaks; /* 0, or 2 and more */
	int nr_percentiles; /* 0 if there are no numbers to rank */
	struct percentile percentiles[NR_PERCENTILES];
};

struct distributions {
	const struct histogram *histogram;
	struct distribution all;
	GArray *groups; /* of struct distribution; empty unless the histogram is split */
};

struct distributions *distributions_new(const struct histogram *histogram, enum order order);
void distributions_free(struct distributions *distributions);

#endif
