/* SPDX-License-Identifier: GPL-2.0 */
/* A command, and the command line once it is parsed. */
#ifndef KSTALL_CLI_COMMAND_H
#define KSTALL_CLI_COMMAND_H

#include "util/util.h"

struct target {
	GArray *pids; /* of pid_t */
	const char *cgroup;
	char **command;
	double seconds; /* 0: no limit */
	int output_fd; /* takes the command's stdout and stderr; 0: they are ours */
};

enum option_id {
#define OPTION(id, ...) OPT_##id,
#include "cli/options.h"
	NR_OPTIONS,
};

#define TAKES(option) BIT_ULL(OPT_##option)

/* A command with these options also takes "-- COMMAND". */
#define TARGET_OPTIONS (TAKES(PIDS) | TAKES(CGROUP) | TAKES(DURATION))
#define RECORDER_OPTIONS \
	(TARGET_OPTIONS | TAKES(COLLECT) | TAKES(EVENT) | TAKES(UNWIND) | TAKES(OUTPUT))
#define NARROW_OPTIONS (TAKES(ONLY_PIDS) | TAKES(ONLY_COMM) | TAKES(ONLY_CGROUP) | TAKES(BETWEEN))
#define OFFLINE_OPTIONS (TAKES(SYSROOT) | TAKES(INLINE) | NARROW_OPTIONS)

/* What each syntax is parsed into. */
#define OPTION_flag bool
#define OPTION_text const char *
#define OPTION_seconds double
#define OPTION_time u64 /* ns */
#define OPTION_count u64
#define OPTION_repeats int
#define OPTION_pids GArray * /* of pid_t */
#define OPTION_sizes GArray * /* of int */

/* An option that was not given is zero. */
struct options {
	char **operands;
	int nr_operands;
	struct target target;
#define OPTION(id, name, letter, value, syntax, member, help) OPTION_##syntax member;
#define TARGET_OPTION(...)
#include "cli/options.h"
};

struct command {
	const char *name;
	const char *summary;
	const char *usage; /* what follows the name */
	const char *description;
	const char *example;
	u64 options; /* TAKES() of each option that it takes */
	int nr_operands;
	const char *operand; /* what to ask for when there are fewer; NULL if fewer will do */
	int (*run)(const struct options *options); /* returns the exit status */
};

/* Reads what follows the command's name, or dies. NULL if it asked for the help, now printed. */
const struct options *command_parse(const struct command *command, int argc, char **argv);

#endif
