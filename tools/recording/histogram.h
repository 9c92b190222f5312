/* SPDX-License-Identifier: GPL-2.0 */
/* A histogram of durations, read from the text of a hist trigger on "us.log2" that sums "ns". */
#ifndef KSTALL_RECORDING_HISTOGRAM_H
#define KSTALL_RECORDING_HISTOGRAM_H

#include "util/base.h"

#define HISTOGRAM_BUCKETS 64

struct histogram {
	u64 counts[HISTOGRAM_BUCKETS];
	u64 count;
	u64 total_ns;
	u64 dropped;
};

/* Cuts up @text. */
bool histogram_parse(struct histogram *histogram, char *text, GError **error);

/* The kernel's .log2 rounds up: bucket k holds the values above 2^(k-1), up to 2^k. */
static inline u64 bucket_low(int bucket)
{
	return bucket ? BIT_ULL(bucket - 1) + 1 : 0;
}

static inline u64 bucket_high(int bucket)
{
	return BIT_ULL(bucket);
}

/* The bucket that holds a percentile, given in thousandths. @histogram must not be empty. */
int histogram_percentile(const struct histogram *histogram, unsigned int permille);

#endif
