// SPDX-License-Identifier: GPL-2.0
/* kstall hist: sets a hist trigger, and prints the histogram. */
#include "capture/instance.h"
#include "hist/collect.h"
#include "util/output.h"

/* Where the results go, and how. */
struct display {
	struct histogram_view view;
	enum order order;
	struct output *picture;
	bool json;
	bool samples;
	bool quiet; /* the picture has standard output */
};

static struct display prepare_display(const struct options *options)
{
	struct display display = { .json = options->json };

	if (options->sort)
		display.order = ORDER_COUNT + index_among("--sort", options->sort, "count|key");
	display.picture = output_for_picture(options->output, options->json || options->interval);
	display.quiet = output_is_stdout(display.picture);
	return display;
}

static void show(struct display *display, const struct histogram *histogram)
{
	struct distributions *distributions = distributions_new(histogram, display->order);

	display->view.distributions = distributions;
	if (display->json)
		histogram_print_json(&display->view);
	else if (!display->quiet)
		histogram_print(&display->view);
	distributions_free(distributions);

	if (histogram->dropped)
		note("%s events found no room and are not shown; raise --entries (a trigger's size=), or use wider buckets or --where",
		     format_count(histogram->dropped).text);
	if (histogram->missed && display->samples)
		note("perf stopped the sampling %s times, so samples are missing; raise kernel.perf_event_max_sample_rate",
		     format_count(histogram->missed).text);
	else if (histogram->missed)
		note("%s calls or requests could not be timed; raise the module's max_threads",
		     format_count(histogram->missed).text);
}

static void draw(struct display *display, const struct histogram *histogram)
{
	if (!display->picture)
		return;
	display->view.distributions = distributions_new(histogram, display->order);
	histogram_write_svg(&display->view, output_begin(display->picture));
	output_commit(display->picture);
}

static int draw_saved(const struct options *options)
{
	struct display display = prepare_display(options);
	struct histogram *histogram;

	if (options->nr_operands || !target_is_everything(&options->target) ||
	    options->target.seconds || options->by || options->where || options->linear ||
	    options->exact || options->entries || options->interval || options->print)
		die_usage(
			"--from draws what was already counted; give only --of, --sort, --json or -o");
	output_spare(display.picture, options->from);

	histogram = histogram_parse(input_read(options->from), options->of, FIELD_UNKNOWN);
	display.view.name = histogram->field;
	display.view.title = histogram->field;
	show(&display, histogram);
	draw(&display, histogram);
	return 0;
}

/* Clearing the trigger for each interval would lose events, so readings are subtracted. */
static void show_gain(struct display *display, struct histogram **last, struct histogram *now)
{
	struct histogram *gain = histogram_since(now, *last, false);

	if (*last && !display->json)
		putchar('\n');
	show(display, gain);
	fflush(stdout);
	histogram_free(gain);
	histogram_free(*last);
	*last = now;
}

static int measure(const struct question *question, const struct options *options)
{
	struct display display = prepare_display(options);
	struct histogram *last = NULL, *final, *whole;
	struct collector collector;
	struct run run;
	int status;

	display.view.name = question->name;
	display.view.title = question->title;
	display.samples = !g_strcmp0(question->event, "sample");
	if (question_uses_module(question))
		module_require();
	else
		require_root();

	target_prepare(&run, &options->target, display.json || display.quiet);
	collector = collector_start(question, &run);
	target_start(&run);
	while (target_wait(&run, options->interval))
		show_gain(&display, &last, collector_read(&collector));
	display.view.unreturned = collector_stop(&collector);
	final = collector_read(&collector);
	instance_remove();
	module_release();
	status = target_finish(&run);

	whole = histogram_since(final, last, true);
	show_gain(&display, &last, final);
	draw(&display, whole);
	return status;
}

static int run_hist(const struct options *options)
{
	static struct question question;

	if (options->from)
		return draw_saved(options);
	if (!options->nr_operands)
		die_usage("hist needs a preset, an event or --from; see 'kstall hist --help'");

	question = preset_question(options->operands, &options->target);
	question_adjust(&question, options);
	if (!options->print)
		return measure(&question, options);

	if (options->json || options->output || options->interval || options->sort)
		die_usage("--print draws nothing; leave out --json, --sort, -o and -i");
	plan_print(&question, &options->target);
	return 0;
}

const struct command hist_command = {
	.name = "hist",
	.summary = "print a histogram of latencies, or of any trace event's field",
	.usage = "PRESET|SYSTEM:EVENT [OPTIONS] [TARGET]\n       kstall hist --from FILE [OPTIONS]",
	.description =
		"Prints a histogram that the kernel counts; -o also draws it as SVG.\n\n"
		"  runq, slice, offcpu    time waiting for a CPU, on one, and off one\n"
		"  runqlen                threads waiting for each CPU, sampled\n"
		"  lock                   time waiting for a kernel lock\n"
		"  irq                    time in hard and soft interrupts, by handler\n"
		"  io, iosize             block requests' time on the device, and size\n"
		"  reclaim, fault         time in reclaim, and in page faults\n"
		"  shrink                 pages reclaimed per LRU pass\n"
		"  func NAME[,NAME]       time in a kernel function; or --of interval, retval,\n"
		"                         or arg0 to arg5\n"
		"  func PATH:SYMBOL       the same for a function of a program or library\n"
		"  func PATH:BEGIN,END    time between two USDT probes\n"
		"  fs ext4|xfs|btrfs|zfs  time per read, write, open and fsync\n"
		"  query -p PID           time per PostgreSQL, MariaDB or MySQL query\n"
		"  SYSTEM:EVENT --of F    any field of any trace event",
	.example = "kstall hist io --by disk --where 'op == \"read\"' -d 10",
	.options = TARGET_OPTIONS | TAKES(OF) | TAKES(BY) | TAKES(WHERE) | TAKES(LINEAR) |
		   TAKES(EXACT) | TAKES(SORT) | TAKES(ENTRIES) | TAKES(INTERVAL) | TAKES(PRINT) |
		   TAKES(FROM) | TAKES(OUTPUT) | TAKES(JSON),
	.nr_operands = 2,
	.run = run_hist,
};
