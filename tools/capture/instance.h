/* SPDX-License-Identifier: GPL-2.0 */
/* The tool's private tracefs instance, which keeps its triggers apart from everyone else's. */
#ifndef KSTALL_CAPTURE_INSTANCE_H
#define KSTALL_CAPTURE_INSTANCE_H

#include <tracefs.h>

/* Creates the instance on the first call. It is removed, with its triggers, at exit. */
struct tracefs_instance *instance_get(void);

/* Removes the instance before exit, if there is one. */
void instance_remove(void);

/* Removes the instances of runs that were killed. */
void instance_sweep(void);

#endif
