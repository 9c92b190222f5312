// SPDX-License-Identifier: GPL-2.0
/* kstall whatif: says how long a command would have taken without some of its time. */
#include "cli/command.h"
#include "render/views.h"

#define MAX_CHANGES 5
#define MAX_STEPS 6u

static double parse_percent(const char *text)
{
	char *rest;
	double percent = g_ascii_strtod(text, &rest);

	if (!text_matches(rest, " ?%?") || rest == text || !(percent >= 0 && percent <= 100))
		die_usage("bad --by '%s'; give a percentage from 0 to 100", text);
	return percent / 100;
}

static const char *assumption_of(const struct prediction *prediction)
{
	return text_of(
		"This assumes the same work, wakeups, order of locks, timers and disk times, on %u CPU%s.",
		prediction->cpus, plural(prediction->cpus));
}

static const char *gain_of(const struct prediction *prediction)
{
	u64 before = prediction->before_ns, after = prediction->after_ns;

	if (after >= before)
		return "no gain";
	return text_of("a gain of %s, or %s", format_duration(before - after).text,
		       format_share(before - after, before).text);
}

static void print_prediction(const struct prediction *prediction, double part)
{
	const char *what = cleaned(prediction->what);

	puts(wrapped("",
		     text_of("Without %s%s, the run would take %s in place of %s: %s.",
			     part < 1 ? text_of("%s of ", format_fraction(part).text) : "", what,
			     format_duration(prediction->after_ns).text,
			     format_duration(prediction->before_ns).text, gain_of(prediction))));
	printf("%s\n\n%-13s %8s  of %s\n", assumption_of(prediction), "NEW PATH",
	       format_duration(prediction->after_ns).text,
	       describe_party(prediction->path->thread));
	for_first_entries(const struct sum, line, path_lines(prediction->path), MAX_STEPS)
		if (!line_nr || line->sum >= prediction->after_ns / 100)
			puts(path_line(line, prediction->after_ns));
}

static void print_changes(const GArray *changes, double part)
{
	const struct prediction *best = (void *)changes->data;
	struct table *table = table_new("rrrl");

	if (!best->what) {
		printf("No one change would shorten the run of %s.\n",
		       format_duration(best->before_ns).text);
	} else {
		printf("The run took %s. Each of these would shorten it, if %s of it were removed.\n\n",
		       format_duration(best->before_ns).text,
		       part < 1 ? format_fraction(part).text : "all");
		table_add(table, "gain\t\tleaves\t--remove");
	}
	for_each_row(const struct prediction, change, best->what ? changes : NULL)
		table_add(
			table, "%s\t%s\t%s\t%s",
			format_duration(change->before_ns - change->after_ns).text,
			format_share(change->before_ns - change->after_ns, change->before_ns).text,
			format_duration(change->after_ns).text, change->what);
	table_print(table, 0);
	printf("\n%s\n", assumption_of(best));
}

static void print_json(const GArray *changes, bool is_ranking)
{
	const struct prediction *first = (void *)changes->data;

	json_keys(KEY("before_ns", first->before_ns),
		  KEY_IF(!is_ranking, "after_ns", first->after_ns),
		  KEY("assumes", assumption_of(first)));
	if (!is_ranking)
		path_print_key(first->path);
	else
		json_each_row("changes", const struct prediction, change,
			      first->what ? changes : NULL)
			json_keys(KEY("remove", change->what), KEY("after_ns", change->after_ns),
				  KEY("gain_ns", change->before_ns - change->after_ns));
}

static int run_whatif(const struct options *options)
{
	double part = parse_percent(options->percent ?: "100");
	const struct recording *recording = recording_open(options->operands[0]);
	const struct prediction *first;
	GArray *changes;

	if (options->remove) {
		struct prediction prediction = predict(recording, options->remove, part, true);

		changes = g_array_append_vals(arena_array(sizeof(prediction)), &prediction, 1);
	} else {
		changes = rank_changes(recording, part, MAX_CHANGES);
	}
	first = (void *)changes->data;
	if (first->refusal)
		refuse("%s", first->refusal);
	if (options->json)
		json_in_object(NULL)
			print_json(changes, !options->remove);
	else if (options->remove)
		print_prediction(first, part);
	else
		print_changes(changes, part);
	if (options->remove && part && !first->matched_ns && first->after_ns == first->before_ns)
		note("nothing of the run is '%s'; without --remove, whatif lists what is",
		     options->remove);
	return 0;
}

const struct command whatif_command = {
	.name = "whatif",
	.summary = "say how much a fix would gain",
	.usage = "FILE [--remove WHAT] [OPTIONS]",
	.description =
		"Replays the recording of a command with some waits or running time removed, and\n"
		"prints its new length and path. Without --remove, it ranks the five changes that\n"
		"would gain most.",
	.example = "kstall whatif build.kstall --remove cause=disk --by 50",
	.options = OFFLINE_OPTIONS | TAKES(REMOVE) | TAKES(PERCENT) | TAKES(JSON),
	.operand = "a recording",
	.nr_operands = 1,
	.run = run_whatif,
};
