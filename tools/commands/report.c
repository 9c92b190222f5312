// SPDX-License-Identifier: GPL-2.0
/* kstall report: prints a view of a recording. */
#include "cli/command.h"
#include "render/views.h"

static const struct view {
	const char *name;
	view_fn *print, *print_json;
	const char *section, *word; /* that it needs, and what collects that */
} views[] = {
	{ "why", why_print, why_print_json },
	{ "path", path_print, path_print_json, "timeline", "timeline" },
	{ "threads", threads_print, threads_print_json },
	{ "causes", causes_print, causes_print_json, "causes", "causes" },
	{ "locks", locks_print, locks_print_json, "locks", "locks" },
	{ "worst", worst_print, worst_print_json, "worst", "locks" },
	{ "functions", functions_print, functions_print_json },
};

static int run_report(const struct options *options)
{
	const struct view *view = &views[index_among(
		"view", options->view ?: "why", "why|path|threads|causes|locks|worst|functions")];
	const char *name = input_name(options->operands[0]);
	struct recording *recording = recording_open(options->operands[0]);
	struct view_options chosen = { NULL, options->by_thread, options->callers };
	const char *numbers = status_get(recording->status, "pid_numbers");

	if (options->between && view->section && !text_matches(view->name, "path|causes|worst"))
		die_usage("the %s view has only sums for the whole window; leave out --between",
			  view->name);
	if (view->section && !snapshot_section(&recording->snapshot, view->section))
		die("%s has no %s table; record with %s in --collect", name, view->section,
		    view->word);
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
		       "  path       what the time was really spent on, in order of time\n"
		       "  threads    each thread's buckets, the most stalled thread first\n"
		       "  causes     each cause and object, with its threads and owners\n"
		       "  locks      kernel locks with their callers and holders, and futexes\n"
		       "  worst      the longest stalls, each with its holder or waker\n"
		       "  functions  where the samples fell, and what keeps interrupts off",
	.example = "kstall report run.kstall --view threads",
	.options = OFFLINE_OPTIONS | TAKES(VIEW) | TAKES(EVENT) | TAKES(BY_THREAD) |
		   TAKES(CALLERS) | TAKES(JSON),
	.operand = "a recording",
	.nr_operands = 1,
	.run = run_report,
};
