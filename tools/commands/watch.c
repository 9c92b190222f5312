// SPDX-License-Identifier: GPL-2.0
/* kstall watch: explains each long stall as it happens. */
#include "capture/instance.h"
#include "live/live.h"

/* After one excerpt it waits this long for the next, so that a storm of stalls can't keep it busy. */
#define REST_US 50000
/* The first stall to end is a chain's root, and the tool must not take the CPU from those behind it. */
#define UNWIND_US 10000
/* Spans need tidying even while none is long. */
#define SPAN_SECONDS 5

static void take_news(struct run *run)
{
	if (poll(&run->input, 1, 0) <= 0)
		return;
	g_usleep(UNWIND_US);
	reports_gather();
	g_usleep(REST_US);
}

static int run_watch(const struct options *options)
{
	double longest = options->span ? SPAN_SECONDS : 0, pause = longest;
	struct run run;

	if (!options->over_ns)
		die_usage("watch needs to know what is long; add --over TIME, such as 100ms");
	if (options->span && options->causes)
		die_usage(
			"--cause is for stalls, and a span has many causes; leave one of them out");
	if (options->keep_mib && !options->directory)
		die_usage("--keep is for recordings; add -o DIR");
	module_require();
	instance_sweep();
	if (options->span)
		spans_find(options);
	reports_start(options);

	target_prepare(&run, &options->target, options->json);
	if (options->span)
		spans_attach(&run);
	run.input.fd =
		target_listen(&run, options->span ? 0 : options->over_ns, options->causes, false);
	run.input.events = POLLIN;
	if (options->span)
		spans_start();
	target_start(&run);
	arena_spare();
	while (!reports_are_enough() && target_wait(&run, pause)) {
		reports_miss(options->span ? spans_tidy() : 0);
		take_news(&run);
		pause = reports_print(false) ?: longest;
		arena_release();
	}
	if (options->span) {
		reports_miss(spans_tidy());
		spans_stop();
	}
	take_news(&run);
	reports_print(true);
	close(run.input.fd);
	reports_sum_up();
	return target_finish(&run);
}

const struct command watch_command = {
	.name = "watch",
	.summary = "explain each long stall as it happens",
	.usage = "--over TIME [OPTIONS] [TARGET]",
	.description =
		"Prints a verdict for each stall that lasts TIME or more, with its time of day,\n"
		"and goes on. The victims of one cause share a report. It can run for days, and\n"
		"beside any other command.",
	.example = "kstall watch --over 100ms -o /var/log/kstall",
	.options = TARGET_OPTIONS | TAKES(OVER) | TAKES(CAUSE) | TAKES(SPAN) | TAKES(COUNT) |
		   TAKES(DIRECTORY) | TAKES(KEEP) | TAKES(JSON),
	.run = run_watch,
};
