/* SPDX-License-Identifier: GPL-2.0 */
/* Narrows the instance to a target, for events that lack the module's "selected" field. */
#ifndef KSTALL_CAPTURE_PIDFILTER_H
#define KSTALL_CAPTURE_PIDFILTER_H

#include "capture/target.h"

/* Takes the target's present threads, and whatever they fork. Dies if there are none. */
void pidfilter_set(const struct run *run, bool with_children);

#endif
