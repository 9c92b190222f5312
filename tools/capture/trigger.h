/* SPDX-License-Identifier: GPL-2.0 */
/* Hist triggers at work, in the tool's own tracefs instance. */
#ifndef KSTALL_CAPTURE_TRIGGER_H
#define KSTALL_CAPTURE_TRIGGER_H

#include "capture/plan.h"
#include "recording/histogram.h"

struct counter {
	struct plan *plan;
	enum field_kind kind;
	u64 missed_before;
	int census; /* the module's file, if the plan has a cut event */
};

/* Starts to count, or dies with the reason. instance_remove() and module_release() stop it. */
struct counter counter_start(const struct question *question, const struct run *run);

/* All that was counted so far. Each reading adds the waits that are under way. */
struct histogram *counter_read(const struct counter *counter);

/* Takes the probes out of user code. Returns how many of its calls were not seen to end. */
u64 counter_stop(const struct counter *counter);

/* How many intervals the module could not time so far. */
u64 counter_missed(const struct counter *counter);

#endif
