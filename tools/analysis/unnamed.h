/* SPDX-License-Identifier: GPL-2.0 */
/* What a reader of user stacks should know: which files lack names, and what is an estimate. */
#ifndef KSTALL_ANALYSIS_UNNAMED_H
#define KSTALL_ANALYSIS_UNNAMED_H

#include "recording/user.h"

/* A file, and how much has a stack with a frame in it that has no name. */
struct unnamed {
	const struct user_file *file;
	u64 offcpu_ns;
	u64 cpu_ns; /* estimated from the first event's samples */
};

/* An array of struct unnamed, the most time first. */
GArray *find_unnamed(const struct recording *recording);

/* What would give the names, as a clean phrase to be freed. */
char *unnamed_remedy(const struct unnamed *unnamed);

bool user_stacks_are_estimated(const struct recording *recording);

/* Clean sentences that say the above, for the files that matter. */
GPtrArray *user_stack_caveats(const struct recording *recording);

/* Tells the user of them on stderr. */
void note_user_stack_caveats(const struct recording *recording);

#endif
