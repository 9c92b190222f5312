/* SPDX-License-Identifier: GPL-2.0 */
/* Counts events for a run's target on one kind of core, with perf_event_open(2). */
#ifndef KSTALL_STAT_COUNTERS_H
#define KSTALL_STAT_COUNTERS_H

#include "stat/pmu.h"
#include "capture/target.h"

struct counters;

/* Call it after target_prepare(). @hybrid says that there are other kinds of core than @pmu's. */
struct counters *counters_new(const struct run *run, const struct pmu *pmu, bool hybrid);
void counters_free(struct counters *counters);

/* Whether the processes have a thread that they did not have at counters_new(). */
bool counters_miss_threads(const struct counters *counters, const GArray *pids);

/* Whether we may count only what happens in user mode. */
bool counters_user_only(const struct counters *counters);

/* Adds events, up to a NULL, that take their turns together. Returns how many are supported. */
int counters_add_group(struct counters *counters, const char *const *events);

/* A command's counters wait for its exec even so. */
void counters_start(struct counters *counters);
void counters_stop(struct counters *counters);

/* An array of struct count, in the order of adding. */
GArray *counters_read(const struct counters *counters);

#endif
