/* SPDX-License-Identifier: GPL-2.0 */
/* A user stack as spots in binaries. Each is stored once, so equal traces are one pointer. */
#ifndef KSTALL_USTACK_TRACE_H
#define KSTALL_USTACK_TRACE_H

#include "symbols/binary.h"

#define TRACE_MAX_DEPTH 1024

struct trace {
	guint depth; /* 0: not even the leaf was mapped */
	bool whole;
	struct spot spots[]; /* leaf first, each inside its instruction */
};

/* It lasts until the tool exits. */
const struct trace *trace_intern(const struct spot *spots, guint depth, bool whole);

#endif
