/* SPDX-License-Identifier: GPL-2.0 */
/* The tool's private tracefs instance, which keeps its triggers apart from everyone else's. */
#ifndef KSTALL_CAPTURE_INSTANCE_H
#define KSTALL_CAPTURE_INSTANCE_H

#include <tracefs.h>

/* A run's dynamic events: GROUP/begin, GROUP/end, and synthetic/GROUP, which pairs them. */
#define PROBE_BEGIN "begin"
#define PROBE_END "end"
#define SYNTHETIC_SYSTEM "synthetic"
#define NR_PROBE_EVENTS 3

/* The @i'th of them in the order in which their triggers can go, as SYSTEM/EVENT, to be freed. */
char *probe_event(const char *group, int i);

/* The GROUP whose events go when the instance does. */
const char *instance_group(void);

/* Creates the instance on the first call. It is removed, with its triggers, at exit. */
struct tracefs_instance *instance_get(void);

/* Removes the instance before exit, if there is one. */
void instance_remove(void);

/* Removes the instances of runs that were killed. */
void instance_sweep(void);

#endif
