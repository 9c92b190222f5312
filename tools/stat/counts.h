/* SPDX-License-Identifier: GPL-2.0 */
/* What the performance counters counted. */
#ifndef KSTALL_STAT_COUNTS_H
#define KSTALL_STAT_COUNTS_H

#include <math.h>
#include <string.h>

#include "util/base.h"

struct count {
	const char *event;
	bool supported;
	double value; /* scaled to the whole run; NaN if it is not supported, or never had a turn */
	double coverage; /* the part of the run for which it had a counter */
};

/* NaN also if there is no such event, so that nothing computed from it looks like a result. */
static inline double count_of(const GArray *counts, const char *event)
{
	const struct count *count;

	for_each_row(count, counts)
		if (!strcmp(count->event, event))
			return count->value;
	return NAN;
}

#endif
