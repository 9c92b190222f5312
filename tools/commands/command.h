/* SPDX-License-Identifier: GPL-2.0 */
/* A command, and the command line as main.c hands it over. */
#ifndef KSTALL_COMMANDS_COMMAND_H
#define KSTALL_COMMANDS_COMMAND_H

#include "capture/question.h"
#include "capture/target.h"
#include "util/base.h"

/* In the order of --help. Each has an entry in main.c's table and a field in struct options. */
enum option_id {
	OPT_PIDS,
	OPT_CGROUP,
	OPT_DURATION,
	OPT_COLLECT,
	OPT_EVENT,
	OPT_UNWIND,
	OPT_VIEW,
	OPT_BY_THREAD,
	OPT_CALLERS,
	OPT_BINARY,
	OPT_SYSROOT,
	OPT_INLINE,
	OPT_KIND,
	OPT_HIDE,
	OPT_SIZES,
	OPT_REPEATS,
	OPT_METRIC,
	OPT_JOB,
	OPT_TABLE,
	OPT_TOPDOWN,
	OPT_LEDGER,
	OPT_NO_LEDGER,
	OPT_TITLE,
	OPT_FOLDED,
	OPT_OF,
	OPT_BY,
	OPT_WHERE,
	OPT_LINEAR,
	OPT_EXACT,
	OPT_SORT,
	OPT_ENTRIES,
	OPT_INTERVAL,
	OPT_PRINT,
	OPT_FROM,
	OPT_OUTPUT,
	OPT_JSON,
	OPT_HELP,
	NR_OPTIONS,
};

/* A command with these options also takes "-- COMMAND". */
#define TARGET_OPTIONS (BIT_ULL(OPT_PIDS) | BIT_ULL(OPT_CGROUP) | BIT_ULL(OPT_DURATION))
#define RECORDER_OPTIONS                                                                    \
	(TARGET_OPTIONS | BIT_ULL(OPT_COLLECT) | BIT_ULL(OPT_EVENT) | BIT_ULL(OPT_UNWIND) | \
	 BIT_ULL(OPT_OUTPUT))
#define NAME_OPTIONS (BIT_ULL(OPT_SYSROOT) | BIT_ULL(OPT_INLINE))

/* An option that was not given is zero. */
struct options {
	char **operands;
	int nr_operands;
	struct target target;
	struct hist_options hist;
	const char *collect;
	const char *event;
	const char *unwind;
	const char *sysroot;
	bool inlined;
	const char *view;
	bool by_thread;
	bool callers;
	const char *binary;
	const char *kind;
	const char *hide;
	GArray *sizes; /* of int */
	int repeats;
	const char *metric;
	const char *job;
	const char *table;
	bool topdown;
	bool ledger;
	bool no_ledger;
	const char *title;
	const char *output;
	bool folded;
	bool json;
	bool help;
};

struct command {
	const char *name;
	const char *summary;
	const char *usage; /* what follows the name */
	const char *description;
	const char *example;
	u64 options; /* BIT_ULL() of each option that it takes */
	const char *operand; /* what to ask for when there are too few */
	int min_operands;
	int max_operands;
	int (*run)(const struct options *options); /* returns the exit status */
};

extern const struct command why_command;
extern const struct command record_command;
extern const struct command report_command;
extern const struct command flame_command;
extern const struct command diff_command;
extern const struct command annotate_command;
extern const struct command hist_command;
extern const struct command stat_command;
extern const struct command scale_command;
extern const struct command doctor_command;

#endif
