/* SPDX-License-Identifier: GPL-2.0 */
/* Top-down analysis: where a core's issue slots went. Documentation/stat.md has the sources. */
#ifndef KSTALL_STAT_TOPDOWN_H
#define KSTALL_STAT_TOPDOWN_H

#include "stat/counts.h"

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
	const char *groups[TD_MAX_GROUPS][TD_MAX_EVENTS + 1]; /* the leader first */
	bool needs_slots;
	void (*compute)(const GArray *counts, const struct core_model *model, double *shares);
};

/* For events that sysfs lists; the best first, and NULL after the last. */
extern const struct topdown_method *const topdown_methods[];

/* The last resort. It makes do with either of its events. */
extern const struct topdown_method topdown_stalls;

extern const char *const topdown_names[NR_TD_CLASSES];

/* Fills @shares with parts of 1, and with NaN where the method or the counts don't tell. */
void topdown_compute(const struct topdown_method *method, const GArray *counts,
		     const struct core_model *model, double *shares);

#endif
