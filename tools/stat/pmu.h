/* SPDX-License-Identifier: GPL-2.0 */
/* The CPUs' performance monitoring units and their events, as sysfs lists them. */
#ifndef KSTALL_STAT_PMU_H
#define KSTALL_STAT_PMU_H

#include <linux/perf_event.h>

#include "stat/topdown.h"

/* One kind of core. */
struct pmu {
	char *name;
	GArray *cpus; /* of int: those that are online */
	struct core_model model;
};

struct pmu_event {
	struct perf_event_attr attr; /* its type and configs */
	double scale;
	bool counts_whole_core; /* and so the other hyperthread too */
};

/* Several on a hybrid or big.LITTLE machine. Without any, there is one that lists no events. */
GPtrArray *pmu_find_all(void);

/* Knows perf's generic events, which the CPU may still refuse, and those that @pmu lists. */
bool pmu_find_event(const struct pmu *pmu, const char *name, struct pmu_event *event);

#endif
