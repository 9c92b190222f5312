/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a run watches, and for how long. A run goes:
 *
 *	target_prepare(), set up tracing, target_start(), target_wait(), stop tracing, target_finish()
 */
#ifndef KSTALL_CAPTURE_TARGET_H
#define KSTALL_CAPTURE_TARGET_H

#include <signal.h>
#include <sys/resource.h>
#include <sys/types.h>

#include "cli/command.h"

struct run {
	const struct target *target;
	pid_t child; /* 0 if there is none, or no longer */
	int gate; /* a pipe on which the child waits */
	int errors; /* and one on which it reports a failed exec */
	int status;
	struct rusage usage; /* of the command and the children that it waited for */
	gint64 deadline_us;
};

static inline bool target_is_everything(const struct target *target)
{
	return !target->pids && !target->cgroup && !target->command;
}

/*
 * Holds back, for good, the signals that end a run, and forks the command, which waits. Call it
 * before opening anything that must close when the tool dies. With @keep_stdout_clean, the command's
 * standard output goes to stderr.
 */
void target_prepare(struct run *run, const struct target *target, bool keep_stdout_clean);

/* Call it after target_prepare(), so that the command keeps the usual limit. */
void target_raise_own_file_limit(void);

/* The pids of -p, joined by commas, to be freed. */
char *target_pid_list(const struct target *target);

/* Leases the module's "pids" and "cgroup" settings and points them at the target. */
void target_select(const struct run *run);

/* Starts the clock and the command. */
void target_start(struct run *run);

/* Returns false when the run ends, or true after @seconds (0: no limit) if it goes on. */
bool target_wait(struct run *run, double seconds);

/* Ends a command that outlived the run, and returns our exit status. */
int target_finish(struct run *run);

#endif
