// SPDX-License-Identifier: GPL-2.0
/* kstall scale: fits throughput over load, and says what holds it back. */
#include "capture/capture.h"
#include "scale/scale.h"
#include "util/json.h"
#include "util/output.h"

#define DEFAULT_REPEATS 3

static GArray *check_sizes(GArray *sizes)
{
	if (!sizes)
		die_usage("scale needs the sizes to run; add -n 1,2,4,8");
	g_array_sort(sizes, lower_int_first);
	for (guint i = sizes->len - 1; i > 0; i--)
		if (g_array_index(sizes, int, i) == g_array_index(sizes, int, i - 1))
			g_array_remove_index(sizes, i);
	if (sizes->len < USL_MIN_SIZES)
		die_usage(
			"too few sizes: a fit needs %d different ones; add more, as in -n 1,2,4,8",
			USL_MIN_SIZES);
	return sizes;
}

static char **check_command(char **command)
{
	if (!command)
		die_usage("scale needs something to measure; add -- COMMAND {n}, or --from FILE");
	for (char **word = command; *word; word++)
		if (strstr(*word, SIZE_PLACEHOLDER))
			return command;
	die_usage("the command is the same at every size; write {n} where the size goes");
}

static GRegex *compile_metric(const char *pattern)
{
	GError *error = NULL;
	GRegex *regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, &error);

	if (!regex)
		die_usage("bad --metric: %s; give a pattern such as 'ops/s: ([0-9.]+)'",
			  error->message);
	return regex;
}

/* Sets @job unless there is a metric, and @growth if there is a ledger for every size. */
static GArray *measure(const struct options *options, enum job *job, struct growth **growth)
{
	GArray *points = g_array_new(false, false, sizeof(struct point));
	struct sweep sweep = { .repeats = options->repeats ?: DEFAULT_REPEATS };

	sweep.command = check_command(options->target.command);
	sweep.sizes = check_sizes(options->sizes);
	if (options->metric)
		sweep.metric = compile_metric(options->metric);
	if (options->job && options->metric)
		die_usage("--metric gives the throughput itself; leave out --job");
	if (options->job)
		sweep.job = JOB_DIVIDED + index_among("--job", options->job, "divided|multiplied");
	if (!options->no_ledger && module_is_usable("what limits the throughput"))
		sweep.growth = growth_new(sweep.sizes->len);

	sweep_run(&sweep, points);
	*job = sweep.job;

	if (sweep.growth && sweep.growth->work[sweep.sizes->len - 1]) {
		growth_finish(sweep.growth);
		*growth = sweep.growth;
	}
	return points;
}

static GArray *read_table(const struct options *options, const struct output *picture)
{
	if (options->target.command || options->sizes || options->repeats || options->metric ||
	    options->job)
		die_usage("--from runs nothing; leave out the command, -n, -r, --metric and --job");
	output_spare(picture, options->table);
	return loads_parse(input_read(options->table));
}

static int run_scale(const struct options *options)
{
	struct output *picture = output_for_picture(options->output, options->json);
	struct growth *growth = NULL;
	enum job job = JOB_UNKNOWN;
	struct scaling *scaling;
	GArray *points;

	points = options->table ? read_table(options, picture) : measure(options, &job, &growth);
	scaling = scaling_new(points);
	if (scaling->sizes->len < USL_MIN_SIZES)
		die("%s", scaling->problem);

	if (options->json)
		json_in_object(NULL)
			scale_print_json(scaling, job, growth);
	else if (!output_is_stdout(picture))
		scale_print(scaling, job, growth);
	if (picture) {
		scale_plot(output_begin(picture), scaling,
			   cleaned(options->title ?: "Throughput over load"));
		output_commit(picture);
	}
	if (scaling->problem)
		note("%s", scaling->problem);
	return !scaling->supported;
}

const struct command scale_command = {
	.name = "scale",
	.summary = "fit throughput over load, and say what limits it",
	.usage = "-n SIZES [OPTIONS] -- COMMAND {n}\n       kstall scale --from FILE [OPTIONS]",
	.description =
		"Runs the command with each size in place of {n}, and fits Amdahl's law and the\n"
		"Universal Scalability Law. Without --metric, the runs show whether the workers\n"
		"divide one job or do one each, and throughput is jobs over the elapsed time.\n"
		"With the module loaded, it names the bucket, lock and stack whose cost grows.\n"
		"-o draws the runs and both laws as an SVG.",
	.example = "kstall scale -n 1,2,4,8 --metric 'ops/s: ([0-9.]+)' -- ./bench --threads {n}",
	.options = TAKES(SIZES) | TAKES(REPEATS) | TAKES(METRIC) | TAKES(JOB) | TAKES(TABLE) |
		   TAKES(NO_LEDGER) | TAKES(TITLE) | TAKES(OUTPUT) | TAKES(JSON),
	.run = run_scale,
};
