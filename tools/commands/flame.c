// SPDX-License-Identifier: GPL-2.0
/* kstall flame: draws a recording, or folded stacks. */
#include "cli/command.h"
#include "render/views.h"
#include "util/output.h"

static u64 parse_reasons(const char *list)
{
	g_auto(GStrv) names = g_strsplit_set(list, ", ", -1);
	u64 reasons = 0;

	for (char **name = names; *name; name++) {
		enum kst_bucket reason = reason_from_name(*name, strlen(*name));

		if (reason != KST_UNKNOWN)
			reasons |= BIT_ULL(reason);
		else if (**name)
			die_usage("unknown reason '%s'; give off-CPU buckets, such as sleep,futex",
				  *name);
	}
	return reasons;
}

static void write_svg(struct output *output, const struct source *source, const struct kind *kind,
		      const struct profile *profile, const struct options *options)
{
	const struct recording *recording = source->recording;
	const char *title = recording || profile->has_reasons ? kind->title : "Flame graph";
	GString *subtitle = arena_string(recording ?
						 describe_window(recording->status) :
						 intern_take(g_path_get_basename(source->name)));

	if (!profile->stacks->len)
		die("%s has no time to draw; record for longer%s", source->name,
		    options->hide ? ", or hide less" : "");
	if (recording && !kind->fold_time)
		say(subtitle, "; %s", samples_event(recording, options->event));
	if (options->hide)
		say(subtitle, "; without %s", options->hide);
	flame_write(output_begin(output), profile, cleaned(options->title ?: title),
		    text_clean(subtitle->str));
}

static int run_flame(const struct options *options)
{
	const struct kind *kind = kind_find(options->kind ?: "offcpu");
	u64 hidden = parse_reasons(options->hide ?: "");
	struct profile *profile;
	struct output *output;
	struct source source;

	if (!options->folded && !options->output && isatty(STDOUT_FILENO))
		die_usage("an SVG would fill the terminal; add -o FILE.svg, or --folded");
	output = output_prepare(options->output, OUTPUT_PUBLIC);
	output_spare(output, options->operands[0]);

	source = source_open(options->operands[0]);
	/* Scripts expect a folded wait to end in its reason, and wakers are not kept by cause. */
	if (source.recording && !options->folded)
		source.recording->folds_causes = kind->fold_time != profile_from_wakes;
	profile = source_profile(&source, kind, options->event, true);
	profile_hide(profile, hidden, NULL);
	if (options->folded)
		folded_write(output_begin(output), profile);
	else
		write_svg(output, &source, kind, profile, options);
	output_commit(output);
	return 0;
}

const struct command flame_command = {
	.name = "flame",
	.summary = "draw a flame graph",
	.usage = "FILE [OPTIONS]",
	.description = "Draws a flame graph as one SVG with zoom, search and tooltips. FILE is a\n"
		       "recording, folded stacks from any tool, or - for standard input.",
	.example = "kstall flame run.kstall --hide sleep -o run.svg",
	.options = OFFLINE_OPTIONS | TAKES(KIND) | TAKES(EVENT) | TAKES(HIDE) | TAKES(TITLE) |
		   TAKES(FOLDED) | TAKES(OUTPUT),
	.operand = "a recording or folded stacks",
	.nr_operands = 1,
	.run = run_flame,
};
