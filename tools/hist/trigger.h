/* SPDX-License-Identifier: GPL-2.0 */
/* Hist triggers at work, in the tool's own tracefs instance. */
#ifndef KSTALL_HIST_TRIGGER_H
#define KSTALL_HIST_TRIGGER_H

#include "hist/plan.h"
#include "hist/histogram.h"

struct collector {
	struct plan *plan;
	enum field_kind kind;
	u64 missed_before;
	int census; /* the module's file, if the plan has a cut event */
};

/* Starts to count, or dies with the reason. instance_remove() and module_release() stop it. */
struct collector collector_start(const struct question *question, const struct run *run);

/* All that was counted so far. Each reading adds the waits that are under way. */
struct histogram *collector_read(const struct collector *collector);

/* Takes the probes out of user code. Returns how many of its calls were not seen to end. */
u64 collector_stop(const struct collector *collector);

/* How many intervals the module could not time so far. */
u64 collector_missed(const struct collector *collector);

#endif
