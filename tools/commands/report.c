// SPDX-License-Identifier: GPL-2.0
/* kstall report: prints a view of a recording. */
#include "cli/command.h"
#include "render/views.h"

static const struct view {
	const char *name;
	view_fn *print, *print_json;
	bool needs_section; /* of its name */
} views[] = {
	{ "why", why_print, why_print_json, false },
	{ "threads", threads_print, threads_print_json, false },
	{ "causes", causes_print, causes_print_json, true },
	{ "locks", locks_print, locks_print_json, true },
	{ "worst", worst_print, worst_print_json, true },
	{ "functions", functions_print, functions_print_json, false },
};

static int run_report(const struct options *options)
{
	const struct view *view = &views[index_among("view", options->view ?: "why",
						     "why|threads|causes|locks|worst|functions")];
	const char *name = input_name(options->operands[0]);
	struct recording *recording = recording_parse(input_read(options->operands[0]), name);
	struct view_options chosen = { NULL, options->by_thread, options->callers };
	const char *numbers = status_get(recording->status, "pid_numbers");

	if (view->needs_section && !snapshot_section(&recording->snapshot, view->name))
		die("%s has no %s table; record with %s in --collect", name, view->name,
		    view->print == causes_print ? "causes" : "locks");
	if (view->print == functions_print)
		chosen.event = samples_event(recording, options->event);
	else if (options->event || options->by_thread || options->callers)
		die_usage(
			"--event, --by-thread and --callers are about samples; add --view functions");
	if (options->json)
		json_in_object(NULL)
			view->print_json(recording, &chosen);
	else
		view->print(recording, &chosen);
	if (view->print == why_print)
		return 0;
	note_losses(recording->status);
	if (chosen.event)
		note_user_stack_caveats(recording);
	else if (numbers)
		note("pids are %s", numbers);
	return 0;
}

const struct command report_command = {
	.name = "report",
	.summary = "print tables from a recording",
	.usage = "FILE [OPTIONS]",
	.description = "Prints a view of a recording; FILE can be - for standard input.\n"
		       "  why        where the time went, as 'kstall why' says it\n"
		       "  threads    each thread's buckets, the most stalled thread first\n"
		       "  causes     each cause and object, with its threads and owners\n"
		       "  locks      kernel locks with their callers and holders, and futexes\n"
		       "  worst      the longest stalls, each with its holder or waker\n"
		       "  functions  where the samples fell, and what keeps interrupts off",
	.example = "kstall report run.kstall --view threads",
	.options = NAME_OPTIONS | TAKES(VIEW) | TAKES(EVENT) | TAKES(BY_THREAD) | TAKES(CALLERS) |
		   TAKES(JSON),
	.operand = "a recording",
	.nr_operands = 1,
	.run = run_report,
};
