/* SPDX-License-Identifier: GPL-2.0 */
/* Finds out what this machine lets kstall do. */
#ifndef KSTALL_CAPTURE_CHECKUP_H
#define KSTALL_CAPTURE_CHECKUP_H

#include "util/base.h"

enum verdict {
	VERDICT_OK,
	VERDICT_LIMITED, /* recording works, but something else does not */
	VERDICT_FAILED,
};

struct check {
	char *name;
	enum verdict verdict;
	char *finding;
	const char *fix; /* or NULL */
};

/* An array of struct check, which frees its elements. It does not load the module. */
GArray *checkup_run(void);

#endif
