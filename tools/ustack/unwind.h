/* SPDX-License-Identifier: GPL-2.0 */
/* Unwinds the module's copies of user stacks with libdwfl. For workers. */
#ifndef KSTALL_USTACK_UNWIND_H
#define KSTALL_USTACK_UNWIND_H

#include <kstall/user.h>

#include "ustack/spaces.h"
#include "ustack/trace.h"

/* What a process had mapped. Only a binary whose file the worker has is named. */
struct layout {
	u64 version; /* see space_version() */
	u64 nr_mappings;
	struct mapping mappings[];
};

/*
 * A spot in code without such a binary has only its address. *@suspect is kept pointing at the
 * binary that is being parsed.
 */
const struct trace *unwind(const struct kst_copy *copy, const struct layout *layout,
			   struct binary **suspect);

#endif
