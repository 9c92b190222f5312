/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a command at several sizes, and measures its throughput. */
#ifndef KSTALL_SCALE_SWEEP_H
#define KSTALL_SCALE_SWEEP_H

#include "scale/growth.h"
#include "scale/job.h"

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

#endif
