// SPDX-License-Identifier: GPL-2.0
/* kstall flame: draws a recording, or folded stacks. */
#include <string.h>
#include <unistd.h>

#include "analysis/gaps.h"
#include "cli/command.h"
#include "recording/folded.h"
#include "recording/samples.h"
#include "analysis/source.h"
#include "render/flame.h"
#include "render/views.h"
#include "util/input.h"
#include "util/message.h"
#include "util/output.h"
#include "util/text.h"

static u64 parse_reasons(const char *list)
{
	char **names = g_strsplit_set(list, ", ", -1);
	u64 reasons = 0;

	for (char **name = names; *name; name++) {
		enum kst_bucket reason = reason_from_name(*name, strlen(*name));

		if (reason != KST_UNKNOWN)
			reasons |= BIT_ULL(reason);
		else if (**name)
			die_usage("unknown reason '%s'; give off-CPU buckets, such as sleep,futex",
				  *name);
	}
	g_strfreev(names);
	return reasons;
}

/* Says where the stacks come from in @origin, and what they are in @title. */
static struct profile *load_profile(const struct options *options, const struct kind *kind,
				    GString *origin, const char **title)
{
	struct selection selection = { kind, options->event, true };
	struct source source = source_open(options->operands[0]);
	struct profile *profile = source_profile(&source, &selection);
	const struct recording *recording = source.recording;
	char *description = recording ? describe_window(recording->status) :
					g_path_get_basename(source.name);

	*title = recording || profile->has_reasons ? kind->title : "Flame graph";
	g_string_append(origin, text_clean(description));
	if (recording && !kind->fold_time)
		g_string_append_printf(origin, "; %s",
				       samples_event(recording, options->event, NULL));
	if (recording)
		note_losses(recording->status);
	g_free(description);
	source_close(&source);
	return profile;
}

static void write_svg(const struct profile *profile, const struct options *options,
		      const char *usual, GString *subtitle, struct output *output)
{
	char *title;

	if (!profile->stacks->len)
		die("%s has no time to draw; record for longer%s", input_name(options->operands[0]),
		    options->hide ? ", or hide less" : "");
	if (options->hide)
		g_string_append_printf(subtitle, "; without %s", options->hide);
	title = text_clean(g_strdup(options->title ?: usual));
	flame_write(output_begin(output), profile, title, subtitle->str);
	g_free(title);
}

static int run_flame(const struct options *options)
{
	const struct kind *kind = kind_find(options->kind ?: "offcpu");
	u64 hidden = parse_reasons(options->hide ?: "");
	struct profile *profile;
	struct output *output;
	const char *title;
	GString *subtitle;

	if (!options->folded && !options->output && isatty(STDOUT_FILENO))
		die_usage("an SVG would fill the terminal; add -o FILE.svg, or --folded");

	output = output_prepare(options->output, OUTPUT_PUBLIC);
	if (output_replaces(output, options->operands[0]))
		die_usage("-o names the input, %s; choose another name", options->operands[0]);
	subtitle = g_string_new(NULL);
	profile = load_profile(options, kind, subtitle, &title);
	profile_hide(profile, hidden);
	if (options->folded)
		folded_write(output, profile);
	else
		write_svg(profile, options, title, subtitle, output);
	output_commit(output);
	profile_free(profile);
	g_string_free(subtitle, true);
	return 0;
}

const struct command flame_command = {
	.name = "flame",
	.summary = "draw a flame graph",
	.usage = "FILE [OPTIONS]",
	.description = "Draws a flame graph as one SVG with zoom, search and tooltips. FILE is a\n"
		       "recording, folded stacks from any tool, or - for standard input.",
	.example = "kstall flame run.kstall --hide sleep -o run.svg",
	.options = NAME_OPTIONS | BIT_ULL(OPT_KIND) | BIT_ULL(OPT_EVENT) | BIT_ULL(OPT_HIDE) |
		   BIT_ULL(OPT_TITLE) | BIT_ULL(OPT_FOLDED) | BIT_ULL(OPT_OUTPUT),
	.operand = "a recording or folded stacks",
	.min_operands = 1,
	.max_operands = 1,
	.run = run_flame,
};
