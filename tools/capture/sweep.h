/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a command at several sizes, and measures its throughput. */
#ifndef KSTALL_CAPTURE_SWEEP_H
#define KSTALL_CAPTURE_SWEEP_H

#include "analysis/growth.h"

#define SIZE_PLACEHOLDER "{n}"

struct sweep {
	char **command;
	GArray *sizes; /* of int: ascending and distinct */
	int repeats;
	GRegex *metric; /* NULL: a run of size n does n units of work */
	struct growth *growth; /* takes each run's ledger; NULL: keep none */
};

/* Appends a struct point for each run. Dies if a run fails, and ends early at Ctrl-C. */
void sweep_run(const struct sweep *sweep, GArray *points);

#endif
