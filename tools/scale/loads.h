/* SPDX-License-Identifier: GPL-2.0 */
/* A table of load and throughput, as people and spreadsheets save it. */
#ifndef KSTALL_SCALE_LOADS_H
#define KSTALL_SCALE_LOADS_H

#include "util/base.h"

#define LOADS_MAX_LINES 20000
#define LOADS_MAX_LINE_BYTES 4096
#define LOADS_MAX_MIB 4
#define MAX_LOAD 1e9

struct point {
	double n;
	double throughput;
};

/* Within these bounds, the fit's sums of squares neither overflow nor vanish. */
static inline bool is_throughput(double value)
{
	return value >= 1e-30 && value <= 1e30;
}

/* An array of struct point, or NULL. Cuts up @text. */
GArray *loads_parse(char *text, GError **error);

#endif
