/* SPDX-License-Identifier: GPL-2.0 */
/* Adds to the module's snapshot what only the tool knows: late mappings, DWARF stacks and names. */
#ifndef KSTALL_USTACK_REWRITE_H
#define KSTALL_USTACK_REWRITE_H

#include "util/base.h"

enum unwinder {
	UNWIND_AUTO,
	UNWIND_FP,
	UNWIND_DWARF,
	UNWIND_NONE,
	NR_UNWINDERS,
};

struct unwinding {
	enum unwinder unwinder;
	u64 nr_lost_mappings;
};

static inline const char *unwinder_name(enum unwinder unwinder)
{
	static const char *const names[] = { "auto", "fp", "dwarf", "none" };

	return names[unwinder];
}

/* Frees @snapshot, and returns the new one. */
char *rewrite_snapshot(char *snapshot, struct unwinding unwinding);

#endif
