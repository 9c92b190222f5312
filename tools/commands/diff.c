// SPDX-License-Identifier: GPL-2.0
/* kstall diff: says what changed between two runs. */
#include <string.h>

#include "analysis/gaps.h"
#include "cli/command.h"
#include "recording/samples.h"
#include "analysis/source.h"
#include "render/diff.h"
#include "render/flame.h"
#include "render/views.h"
#include "util/message.h"
#include "util/output.h"
#include "util/text.h"

static bool is_of_waits(const struct source *source)
{
	return source->recording ? !source->recording->has_samples : source->folded->has_reasons;
}

static const struct kind *usual_kind(const struct source sources[NR_SIDES])
{
	return kind_find(is_of_waits(&sources[BEFORE]) || is_of_waits(&sources[AFTER]) ? "offcpu" :
											 "oncpu");
}

static bool is_time(const struct recording *recording, const char *event)
{
	return event == samples_clock(recording, NULL);
}

/* Shares of different events can't be compared, unless both are time. */
static void check_events(const struct recording *const runs[NR_SIDES])
{
	const char *before = runs[BEFORE]->events[0], *after = runs[AFTER]->events[0];

	if (strcmp(before, after) != 0 &&
	    !(is_time(runs[BEFORE], before) && is_time(runs[AFTER], after)))
		die("one run sampled %s and the other %s; choose one that both have with --event",
		    before, after);
}

static char *describe_source(const struct source *source)
{
	g_autofree char *window = NULL;

	if (!source->recording)
		return text_clean(g_strdup(source->name));
	note_losses(source->recording->status);
	window = describe_window(source->recording->status);
	return text_clean(g_strdup_printf("%s, %s", source->name, window));
}

static struct profile *load_side(struct source *source, const struct selection *selection)
{
	struct profile *profile = source_profile(source, selection);

	if (!source->recording)
		profile_drop_root(profile, IDLE_NAME);
	if (!profile->stacks->len)
		die("%s has no %s stacks to compare; record for longer", source->name,
		    selection->kind->name);
	return profile;
}

static void write_svg(struct output *output, struct profile *const profiles[NR_SIDES],
		      const struct options *options, const struct kind *kind)
{
	g_autofree char *usual = g_strconcat(kind->title, ": what changed", NULL);
	g_autofree char *title = text_clean(g_strdup(options->title ?: usual));
	g_autofree char *subtitle =
		g_strdup_printf("From %s to %s; a box is as wide as the mean of its two shares",
				options->operands[BEFORE], options->operands[AFTER]);
	struct profile *both = diff_stacks(profiles);

	flame_write(output_begin(output), both, title, text_clean(subtitle));
	output_commit(output);
	profile_free(both);
}

static void print_changes(const struct source sources[NR_SIDES],
			  struct profile *const profiles[NR_SIDES], const char *kind, bool json)
{
	const struct recording *runs[NR_SIDES] = { sources[BEFORE].recording,
						   sources[AFTER].recording };
	g_autofree char *before = describe_source(&sources[BEFORE]);
	g_autofree char *after = describe_source(&sources[AFTER]);
	bool per_second = runs[BEFORE] && runs[AFTER];
	GArray *functions = diff_functions(profiles);
	GArray *buckets = per_second ? diff_buckets(runs) : diff_reasons(profiles);
	struct comparison comparison = { kind, { before, after }, functions, buckets, per_second };

	if (json)
		diff_print_json(&comparison);
	else
		diff_print(&comparison);
	g_array_unref(functions);
	g_array_unref(buckets);
}

static struct output *prepare_svg(const struct options *options)
{
	struct output *output = output_prepare(options->output, OUTPUT_PUBLIC);

	if (options->json && output_is_stdout(output))
		die_usage("--json and the SVG would share standard output; give -o a file");
	for (int side = 0; side < NR_SIDES; side++)
		if (output_replaces(output, options->operands[side]))
			die_usage("-o names an input, %s; choose another name", options->output);
	return output;
}

static int run_diff(const struct options *options)
{
	struct selection selection = { options->kind ? kind_find(options->kind) : NULL,
				       options->event, false };
	struct output *output = options->output ? prepare_svg(options) : NULL;
	struct source sources[NR_SIDES];
	struct profile *profiles[NR_SIDES];
	const struct recording *runs[NR_SIDES];

	if (selection.kind == kind_find("offwake"))
		die_usage("diff does not compare wakers; choose --kind offcpu, oncpu or wall");
	if (!strcmp(options->operands[BEFORE], "-") && !strcmp(options->operands[AFTER], "-"))
		die_usage("both runs are standard input; give a file for one of them");
	for (int side = 0; side < NR_SIDES; side++) {
		sources[side] = source_open(options->operands[side]);
		runs[side] = sources[side].recording;
	}
	selection.kind = selection.kind ?: usual_kind(sources);
	for (int side = 0; side < NR_SIDES; side++)
		profiles[side] = load_side(&sources[side], &selection);
	if (runs[BEFORE] && runs[AFTER] && !selection.kind->fold_time && !selection.event)
		check_events(runs);

	if (!output || !output_is_stdout(output))
		print_changes(sources, profiles, selection.kind->name, options->json);
	if (output)
		write_svg(output, profiles, options, selection.kind);
	for (int side = 0; side < NR_SIDES; side++) {
		profile_free(profiles[side]);
		source_close(&sources[side]);
	}
	return 0;
}

const struct command diff_command = {
	.name = "diff",
	.summary = "say what changed between two runs",
	.usage = "BEFORE AFTER [OPTIONS]",
	.description =
		"Lists the functions and buckets that grew and shrank, allowing for runs of\n"
		"unequal length. Each run is a recording or folded stacks. The kind is oncpu where\n"
		"both have samples. With -o it also draws a differential flame graph.",
	.example = "kstall diff old.kstall new.kstall -o change.svg",
	.options = NAME_OPTIONS | BIT_ULL(OPT_KIND) | BIT_ULL(OPT_EVENT) | BIT_ULL(OPT_TITLE) |
		   BIT_ULL(OPT_OUTPUT) | BIT_ULL(OPT_JSON),
	.operand = "two recordings or files of folded stacks",
	.min_operands = 2,
	.max_operands = 2,
	.run = run_diff,
};
