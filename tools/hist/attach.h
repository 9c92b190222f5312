/* SPDX-License-Identifier: GPL-2.0 */
/* Puts uprobe events into the target's processes, and no others, for as long as the tool lives. */
#ifndef KSTALL_HIST_ATTACH_H
#define KSTALL_HIST_ATTACH_H

#include "capture/target.h"

/* Attaches the events with these two ids, in that order, or dies. */
void attach_probes(u64 first, u64 second, const struct run *run, bool with_children);

/* In the opposite order. It also happens at exit. */
void detach_probes(void);

#endif
