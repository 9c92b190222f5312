// SPDX-License-Identifier: GPL-2.0
/* kstall report: prints a view of a recording. */
#include <string.h>

#include "analysis/gaps.h"
#include "analysis/unnamed.h"
#include "cli/command.h"
#include "recording/samples.h"
#include "render/cpu.h"
#include "render/views.h"
#include "util/input.h"
#include "util/message.h"

struct view {
	const char *name;
	void (*print)(const struct recording *recording);
	void (*print_json)(const struct recording *recording);
	const char *section; /* that it can't do without, or NULL */
};

static const struct view views[] = {
	{ "why", why_print, why_print_json, NULL },
	{ "threads", threads_print, threads_print_json, NULL },
	{ "locks", locks_print, locks_print_json, "locks" },
	{ "worst", worst_print, worst_print_json, "worst" },
	{ "functions", NULL, NULL, NULL }, /* it alone takes options */
};

static const struct view *find_view(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(views); i++)
		if (!strcmp(views[i].name, name))
			return &views[i];
	die_usage("unknown view '%s'; choose why, threads, locks, worst or functions", name);
}

static void print_functions(const struct recording *recording, const struct options *options)
{
	struct functions_view view = {
		samples_event_or_die(recording, options->event, input_name(options->operands[0])),
		options->by_thread,
		options->callers,
	};

	if (options->json)
		functions_print_json(recording, &view);
	else
		functions_print(recording, &view);
	note_user_stack_caveats(recording);
}

static int run_report(const struct options *options)
{
	const struct view *view = find_view(options->view ?: "why");
	const char *path = options->operands[0];
	struct recording *recording = recording_parse_or_die(input_read(path), input_name(path));

	if (view->section && !snapshot_has(recording->snapshot, view->section))
		die("%s has no %s table; record with locks in --collect", input_name(path),
		    view->section);
	if (view->print && (options->event || options->by_thread || options->callers))
		die_usage(
			"--event, --by-thread and --callers are about samples; add --view functions");
	if (!view->print)
		print_functions(recording, options);
	else if (options->json)
		view->print_json(recording);
	else
		view->print(recording);
	if (view->print && view->print != why_print)
		note_pid_numbers(recording->status);
	recording_free(recording);
	return 0;
}

const struct command report_command = {
	.name = "report",
	.summary = "print tables from a recording",
	.usage = "FILE [OPTIONS]",
	.description = "Prints a view of a recording; FILE can be - for standard input.\n"
		       "  why        where the time went, as 'kstall why' says it\n"
		       "  threads    each thread's buckets, the most stalled thread first\n"
		       "  locks      kernel locks with their callers and holders, and futexes\n"
		       "  worst      the longest stalls, each with its holder or waker\n"
		       "  functions  where the samples fell, and what keeps interrupts off",
	.example = "kstall report run.kstall --view threads",
	.options = NAME_OPTIONS | BIT_ULL(OPT_VIEW) | BIT_ULL(OPT_EVENT) | BIT_ULL(OPT_BY_THREAD) |
		   BIT_ULL(OPT_CALLERS) | BIT_ULL(OPT_JSON),
	.operand = "a recording",
	.min_operands = 1,
	.max_operands = 1,
	.run = run_report,
};
