/* SPDX-License-Identifier: GPL-2.0 */
/* Narrows the instance to a target, for events that lack the module's "selected" field. */
#ifndef KSTALL_HIST_PIDFILTER_H
#define KSTALL_HIST_PIDFILTER_H

#include "capture/target.h"

/* The ids of the target's present threads, for g_strfreev(). Dies if there are none. */
char **pidfilter_threads(const struct run *run, bool with_children);

/* Takes those, and whatever they fork. */
void pidfilter_set(const struct run *run, bool with_children);

#endif
