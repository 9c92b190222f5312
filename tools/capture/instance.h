/* SPDX-License-Identifier: GPL-2.0 */
/* The tool's private tracefs instance, which keeps its triggers apart from everyone else's. */
#ifndef KSTALL_CAPTURE_INSTANCE_H
#define KSTALL_CAPTURE_INSTANCE_H

#include <tracefs.h>

#include "capture/capture.h"

/*
 * A run's dynamic events: synthetic/GROUP, which pairs GROUP/end and GROUP/begin; and but for a
 * script, the uprobes GROUP/user_end and GROUP/user_begin, which those two relay.
 */
#define PROBE_BEGIN "begin"
#define PROBE_END "end"
#define PROBE_RELAYED "user_"
#define SYNTHETIC_SYSTEM "synthetic"
#define NR_SCRIPT_EVENTS 3
#define NR_PROBE_EVENTS 5

/* The @i'th of them in the order in which their triggers can go, as SYSTEM/EVENT. */
const char *probe_event(const char *group, int i);

/* The GROUP whose events go when the instance does. */
const char *instance_group(void);

/* False if the kernel has no memory for it. It is removed, with its triggers, at exit. */
bool instance_create(void);

/* Without an instance this is NULL, which to libtracefs means the top level that all share. */
struct tracefs_instance *instance_get(void);

/* Has a trigger at the top level removed whenever the instance would be. */
void instance_adopt(const char *system, const char *event, const char *trigger);

/* Starts a process that removes all this if the tool is killed. Call it before taking the lease. */
void instance_guard(void);

/* Removes it all before exit. */
void instance_remove(void);

/* Removes the instances of runs that were killed. */
void instance_sweep(void);

#endif
