/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of kstall stat. */
#ifndef KSTALL_STAT_STAT_H
#define KSTALL_STAT_STAT_H

#include <linux/perf_event.h>

#include "capture/capture.h"
#include "recording/recording.h"

/* What the performance counters counted. */
struct count {
	const char *event;
	bool supported;
	double value; /* scaled to the whole run; NaN if it is not supported, or never had a turn */
	double coverage; /* the part of the run for which it had a counter */
};

/* NaN also if there is no such event, so that nothing computed from it looks like a result. */
static inline double count_of(const GArray *counts, const char *event)
{
	for_each_row(const struct count, count, counts)
		if (!strcmp(count->event, event))
			return count->value;
	return NAN;
}

/* topdown.c: top-down analysis: where a core's issue slots went. Documentation/scale.md has the sources. */
/* Each class of level 1, followed by its two parts. */
enum topdown_class {
	TD_RETIRING,
	TD_HEAVY_OPERATIONS,
	TD_LIGHT_OPERATIONS,
	TD_BAD_SPECULATION,
	TD_BRANCH_MISPREDICTS,
	TD_MACHINE_CLEARS,
	TD_FRONTEND_BOUND,
	TD_FETCH_LATENCY,
	TD_FETCH_BANDWIDTH,
	TD_BACKEND_BOUND,
	TD_MEMORY_BOUND,
	TD_CORE_BOUND,
	NR_TD_CLASSES,
};

#define TD_LEVEL_1_STEP (TD_BAD_SPECULATION - TD_RETIRING)

/* What Arm's formulas need to know of a core; 0 elsewhere. */
struct core_model {
	u64 slots; /* per cycle */
	u64 midr;
};

#define TD_MAX_GROUPS 2
#define TD_MAX_EVENTS 9

struct topdown_method {
	const char *name;
	const char *unit; /* what the shares are of */
	void (*compute)(const GArray *counts, const struct core_model *model, double *shares);
	const char *groups[TD_MAX_GROUPS][TD_MAX_EVENTS + 1]; /* the leader first */
	bool needs_slots;
};

/* The best first. The last makes do with either of its events, which sysfs need not list. */
#define NR_TD_METHODS 6
extern const struct topdown_method topdown_methods[NR_TD_METHODS];
extern const char *const topdown_names[NR_TD_CLASSES];

/* Fills @shares with parts of 1, and with NaN where the method or the counts don't tell. */
void topdown_compute(const struct topdown_method *method, const GArray *counts,
		     const struct core_model *model, double *shares);

/* pmu.c: the CPUs' performance monitoring units and their events, as sysfs lists them. */
/* One kind of core. */
struct pmu {
	const char *name;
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

/* counters.c: counts events for a run's target on one kind of core, with perf_event_open(2). */
struct counters;

/* Call it after target_prepare(). @hybrid says that there are other kinds of core than @pmu's. */
struct counters *counters_new(const struct run *run, const struct pmu *pmu, bool hybrid);
void counters_close(struct counters *counters);

/* Whether the processes have a thread that they did not have at counters_new(). */
bool counters_miss_threads(const struct counters *counters, const struct run *run);

/* Whether we may count only what happens in user mode. */
extern bool counters_user_only;

/* Adds events, up to a NULL, that take their turns together. Returns how many are supported. */
int counters_add_group(struct counters *counters, const char *const *events);

/* A command's counters wait for its exec even so. */
void counters_switch(const struct counters *counters, bool on);

/* An array of struct count, in the order of adding. */
GArray *counters_read(const struct counters *counters);

/* view.c: the result of kstall stat, as text and as JSON. */
/* What one kind of core counts. */
struct meter {
	const struct pmu *pmu;
	struct counters *counters;
	GArray *counts;
	const struct topdown_method *method; /* NULL: no top-down */
	double shares[NR_TD_CLASSES];
};

struct stat_result {
	u64 elapsed_ns;
	GArray *cores; /* of struct meter */
	struct recording *recording; /* NULL without a ledger */
};

void stat_print(const struct stat_result *result);
void stat_print_json(const struct stat_result *result);

#endif
