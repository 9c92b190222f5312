/* SPDX-License-Identifier: GPL-2.0 */
/* The largest stalls, each followed over holders, wakers and preemptors to its cause. */
#ifndef KSTALL_ANALYSIS_CHAIN_H
#define KSTALL_ANALYSIS_CHAIN_H

#include "analysis/hop.h"
#include "analysis/summary.h"

#define MAX_HOPS 8

enum chain_end {
	END_RUNNING, /* the last culprit was on a CPU */
	END_QUEUE, /* so were the holders, and several threads waited at once */
	END_CPU, /* someone else had the CPU */
	END_INTERRUPT,
	END_CYCLE,
	END_UNKNOWN, /* no culprit, or none that the recording has more on */
	END_LIMIT,
};

struct chain {
	struct hop hops[MAX_HOPS];
	int nr_hops;
	enum chain_end end;
};

/* An array of struct chain, in the order of the stalls that they start from. */
GArray *find_chains(const struct summary *summary);

#endif
