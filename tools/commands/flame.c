// SPDX-License-Identifier: GPL-2.0
/* kstall flame: draws a recording, or folded stacks. */
#include <string.h>
#include <unistd.h>

#include "analysis/gaps.h"
#include "commands/command.h"
#include "recording/folded.h"
#include "render/flame.h"
#include "render/views.h"
#include "util/input.h"
#include "util/message.h"
#include "util/output.h"
#include "util/text.h"

struct kind {
	const char *name;
	const char *title;
	struct profile *(*extract)(const struct recording *recording, GError **error);
};

static const struct kind kinds[] = {
	{ "offcpu", "Off-CPU time", profile_from_waits },
	{ "offwake", "Off-CPU time, with wakers on top", profile_from_wakes },
};

static const struct kind *find_kind(const struct options *options)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!options->kind || !strcmp(kinds[i].name, options->kind))
			return &kinds[i];
	die_usage("unknown kind '%s'; choose offcpu or offwake", options->kind);
}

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

/* Also says where the profile comes from, in @origin. */
static struct profile *load_profile(const char *path, const struct kind *kind, GString *origin)
{
	const char *name = input_name(path);
	char *text = input_read(path);
	struct profile *profile;
	GError *error = NULL;
	char *description;

	if (snapshot_detect(text)) {
		struct recording *recording = recording_parse_or_die(text, name);

		profile = kind->extract(recording, &error);
		description = describe_window(recording->status);
		if (profile)
			note_losses(recording->status);
		recording_free(recording);
	} else {
		profile = folded_parse(text, &error);
		description = g_path_get_basename(name);
	}
	if (!profile)
		die("%s: %s", name, error->message);
	if (profile->nr_ignored)
		note("%s: ignored %zu line(s) above or below the stacks", name,
		     profile->nr_ignored);
	g_string_append(origin, text_clean(description));
	g_free(description);
	return profile;
}

static void write_svg(const struct profile *profile, const struct options *options,
		      GString *subtitle, struct output *output)
{
	const char *usual = profile->has_reasons ? find_kind(options)->title : "Flame graph";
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
	const struct kind *kind = find_kind(options);
	u64 hidden = parse_reasons(options->hide ?: "");
	struct profile *profile;
	struct output *output;
	GString *subtitle;

	if (!options->folded && !options->output && isatty(STDOUT_FILENO))
		die_usage("an SVG would fill the terminal; add -o FILE.svg, or --folded");

	output = output_prepare(options->output, OUTPUT_PUBLIC);
	if (output_replaces(output, options->operands[0]))
		die_usage("-o names the input, %s; choose another name", options->operands[0]);
	subtitle = g_string_new(NULL);
	profile = load_profile(options->operands[0], kind, subtitle);
	profile_hide(profile, hidden);
	if (options->folded)
		folded_write(output, profile);
	else
		write_svg(profile, options, subtitle, output);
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
	.options = BIT_ULL(OPT_KIND) | BIT_ULL(OPT_HIDE) | BIT_ULL(OPT_TITLE) |
		   BIT_ULL(OPT_FOLDED) | BIT_ULL(OPT_OUTPUT),
	.operand = "a recording or folded stacks",
	.min_operands = 1,
	.max_operands = 1,
	.run = run_flame,
};
