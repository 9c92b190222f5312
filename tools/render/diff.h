/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_RENDER_DIFF_H
#define KSTALL_RENDER_DIFF_H

#include "analysis/diff.h"

struct comparison {
	const char *kind;
	char *names[NR_SIDES]; /* clean */
	GArray *functions;
	GArray *buckets;
	bool per_second; /* else the buckets are shares */
};

void diff_print(const struct comparison *comparison);
void diff_print_json(const struct comparison *comparison);

#endif
