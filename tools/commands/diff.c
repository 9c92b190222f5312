// SPDX-License-Identifier: GPL-2.0
/* kstall diff: says what changed between two runs. */
#include "cli/command.h"
#include "render/views.h"
#include "util/output.h"

static bool is_of_waits(const struct source *source)
{
	return source->recording ? !*source->recording->events : source->folded->has_reasons;
}

/* Shares of different events can't be compared, unless both are time. */
static void check_events(const struct recording *before, const struct recording *after)
{
	if (strcmp(*before->events, *after->events) != 0 &&
	    (*before->events != samples_clock(before) || *after->events != samples_clock(after)))
		die("one run sampled %s and the other %s; choose one that both have with --event",
		    *before->events, *after->events);
}

static void print_changes(const struct source sources[NR_SIDES],
			  struct profile *const profiles[NR_SIDES], const char *kind, bool json)
{
	const struct recording *runs[NR_SIDES] = { sources[BEFORE].recording,
						   sources[AFTER].recording };
	bool per_second = runs[BEFORE] && runs[AFTER];
	struct comparison comparison = { kind,
					 {},
					 diff_functions(profiles, !json),
					 per_second ? diff_buckets(runs) : diff_reasons(profiles),
					 per_second,
					 per_second ? diff_causes(runs) : NULL };

	for (int side = 0; side < NR_SIDES; side++)
		comparison.names[side] =
			text_of("%s%s%s", cleaned(sources[side].name), runs[side] ? ", " : "",
				runs[side] ? describe_window(runs[side]->status) : "");
	if (json)
		json_in_object(NULL)
			diff_print_json(&comparison);
	else
		diff_print(&comparison);
}

static int run_diff(const struct options *options)
{
	struct output *output = output_for_picture(options->output, options->json);
	const struct kind *kind = options->kind ? kind_find(options->kind) : NULL;
	char *const *paths = options->operands;
	struct profile *profiles[NR_SIDES];
	struct source sources[NR_SIDES];

	output_spare(output, paths[BEFORE]);
	output_spare(output, paths[AFTER]);
	if (kind == kind_find("offwake"))
		die_usage("diff does not compare wakers; choose --kind offcpu, oncpu or wall");
	if (!strcmp(paths[BEFORE], "-") && !strcmp(paths[AFTER], "-"))
		die_usage("both runs are standard input; give a file for one of them");

	for (int side = 0; side < NR_SIDES; side++)
		sources[side] = source_open(paths[side]);
	if (!kind)
		kind = kind_find(is_of_waits(&sources[BEFORE]) || is_of_waits(&sources[AFTER]) ?
					 "offcpu" :
					 "oncpu");
	for (int side = 0; side < NR_SIDES; side++) {
		profiles[side] = source_profile(&sources[side], kind, options->event, false);
		if (!profiles[side]->stacks->len)
			die("%s has no %s stacks to compare; record for longer", sources[side].name,
			    kind->name);
	}
	if (sources[BEFORE].recording && sources[AFTER].recording && !kind->fold_time &&
	    !options->event)
		check_events(sources[BEFORE].recording, sources[AFTER].recording);

	if (!output_is_stdout(output))
		print_changes(sources, profiles, kind->name, options->json);
	if (!output)
		return 0;
	flame_write(output_begin(output), diff_stacks(profiles),
		    cleaned(options->title ?: text_of("%s: what changed", kind->title)),
		    text_of("From %s to %s; a box is as wide as the mean of its two shares",
			    cleaned(paths[BEFORE]), cleaned(paths[AFTER])));
	output_commit(output);
	return 0;
}

const struct command diff_command = {
	.name = "diff",
	.summary = "say what changed between two runs",
	.usage = "BEFORE AFTER [OPTIONS]",
	.description =
		"Lists the functions, buckets and causes that grew and shrank, allowing for runs of\n"
		"unequal length. Each run is a recording or folded stacks. The kind is oncpu where\n"
		"both have samples. With -o it also draws a differential flame graph.",
	.example = "kstall diff old.kstall new.kstall -o change.svg",
	.options = OFFLINE_OPTIONS | TAKES(KIND) | TAKES(EVENT) | TAKES(TITLE) | TAKES(OUTPUT) |
		   TAKES(JSON),
	.operand = "two recordings or files of folded stacks",
	.nr_operands = 2,
	.run = run_diff,
};
