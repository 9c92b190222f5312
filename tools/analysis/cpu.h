/* SPDX-License-Identifier: GPL-2.0 */
/* Splits a recording's CPU time into the programs' own work and overhead. */
#ifndef KSTALL_ANALYSIS_CPU_H
#define KSTALL_ANALYSIS_CPU_H

#include "recording/recording.h"

enum cpu_use {
	CPU_OWN_WORK,
	CPU_RECLAIM,
	CPU_KSWAPD,
	CPU_FAULTS,
	CPU_SPINNING,
	CPU_INTERRUPTS,
	NR_CPU_USES,
};

struct cpu_split {
	u64 total_ns;
	u64 ns[NR_CPU_USES];
};

/* All is exact but for interrupts, which are taken out of the rest by their share of its samples. */
struct cpu_split cpu_split(const struct recording *recording);

#endif
