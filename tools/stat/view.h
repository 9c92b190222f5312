/* SPDX-License-Identifier: GPL-2.0 */
/* The result of kstall stat, as text and as JSON. */
#ifndef KSTALL_STAT_VIEW_H
#define KSTALL_STAT_VIEW_H

#include "stat/topdown.h"
#include "recording/recording.h"

/* What one kind of core counted. */
struct core_counts {
	const char *pmu;
	GArray *counts;
	const struct topdown_method *method; /* NULL: no top-down */
	double shares[NR_TD_CLASSES];
};

struct stat_result {
	u64 elapsed_ns;
	bool user_only;
	GArray *cores; /* of struct core_counts */
	struct recording *recording; /* NULL without a ledger */
};

void stat_print(const struct stat_result *result);
void stat_print_json(const struct stat_result *result);

#endif
