// SPDX-License-Identifier: GPL-2.0
/* kstall stat: says whether busy CPUs retire instructions or stall. */
#include "analysis/why.h"
#include "capture/recorder.h"
#include "stat/stat.h"
#include "util/json.h"

#define MAX_ATTACHES 10

/* Both sides of a ratio are in one group, so it holds even where the groups take turns. */
static const char *const hardware_groups[][3] = {
	{ "cycles", "instructions" },
	{ "cache-references", "cache-misses" },
	{ "branches", "branch-misses" },
};

static bool offers(const struct pmu *pmu, const struct topdown_method *method, bool everything)
{
	struct pmu_event event;

	for (int group = 0; group < TD_MAX_GROUPS; group++)
		for (const char *const *name = method->groups[group]; *name; name++)
			if (!pmu_find_event(pmu, *name, &event) ||
			    (event.counts_whole_core && !everything))
				return false;
	return !method->needs_slots || pmu->model.slots;
}

static const struct topdown_method *best_method(const struct pmu *pmu, bool everything)
{
	const struct topdown_method *method = topdown_methods;

	while (method < &topdown_methods[NR_TD_METHODS - 1] && !offers(pmu, method, everything))
		method++;
	return method;
}

static const struct topdown_method *add_topdown(const struct meter *meter, bool everything)
{
	const struct topdown_method *method = best_method(meter->pmu, everything);
	int supported = 0;

	for (int group = 0; group < TD_MAX_GROUPS; group++)
		supported += counters_add_group(meter->counters, method->groups[group]);
	return supported ? method : NULL;
}

static GArray *open_meters(const struct run *run, const GPtrArray *pmus, bool topdown)
{
	GArray *meters = arena_array(sizeof(struct meter));
	bool everything = target_is_everything(run->target), has_topdown = false;
	/* For the whole system, the clock would only tell how many CPUs there are. */
	const char *const software[] = { "page-faults", everything ? NULL : "task-clock", NULL };

	for (guint i = 0; i < pmus->len; i++) {
		struct meter meter = { .pmu = pmus->pdata[i] };

		meter.counters = counters_new(run, meter.pmu, pmus->len > 1);
		for (size_t group = 0; group < ARRAY_SIZE(hardware_groups); group++)
			counters_add_group(meter.counters, hardware_groups[group]);
		if (topdown)
			meter.method = add_topdown(&meter, everything);
		counters_add_group(meter.counters, software);
		has_topdown |= !!meter.method;
		g_array_append_val(meters, meter);
	}
	if (!topdown || has_topdown)
		return meters;
	if (best_method(pmus->pdata[0], everything) != best_method(pmus->pdata[0], true))
		die("this CPU counts slots for both hyperthreads at once; count the whole system");
	die("this CPU offers neither top-down nor stall events; leave out --topdown");
}

/* A thread that starts meanwhile may or may not inherit the counters, so that takes a new try. */
static GArray *attach(const struct run *run, const GPtrArray *pmus, bool topdown)
{
	for (int tries = 1;; tries++) {
		GArray *meters = open_meters(run, pmus, topdown);
		const struct meter *first = (void *)meters->data;

		if (!run->target->pids || !counters_miss_threads(first->counters, run))
			return meters;
		if (tries == MAX_ATTACHES) {
			note("threads kept starting while the counters were opened, and some may not be counted; use --cgroup");
			return meters;
		}
		for_each_row(const struct meter, meter, meters)
			counters_close(meter->counters);
	}
}

static int measure(const struct options *options, struct stat_result *result)
{
	const GPtrArray *pmus = pmu_find_all();
	struct run run;
	gint64 start_us;
	bool has_ledger;

	target_prepare(&run, &options->target, options->json);
	result->cores = attach(&run, pmus, options->topdown);
	has_ledger = options->ledger && module_is_usable("where the threads' time goes");
	if (has_ledger)
		recorder_open_window(&run, "threads");
	else if (module_is_in_use())
		note("the module's probes are in use elsewhere, and are part of these counts");

	start_us = g_get_monotonic_time();
	for_each_row(struct meter, meter, result->cores)
		counters_switch(meter->counters, true);
	target_start(&run);
	target_wait(&run, 0);
	for_each_row(struct meter, meter, result->cores)
		counters_switch(meter->counters, false);
	result->elapsed_ns = (g_get_monotonic_time() - start_us) * NSEC_PER_USEC;

	if (has_ledger)
		result->recording = recorder_read_window();
	for_each_row(struct meter, meter, result->cores) {
		meter->counts = counters_read(meter->counters);
		if (meter->method)
			topdown_compute(meter->method, meter->counts, &meter->pmu->model,
					meter->shares);
		counters_close(meter->counters);
	}
	return target_finish(&run);
}

static int run_stat(const struct options *options)
{
	struct stat_result result = {};
	int status;

	if (options->target.cgroup && (options->target.pids || options->target.command))
		die_usage("counters can follow a cgroup or processes, not both; give one of them");
	if (options->ledger && options->no_ledger)
		die_usage("--ledger contradicts --no-ledger; leave one of them out");

	status = measure(options, &result);
	if (options->json)
		json_in_object(NULL)
			stat_print_json(&result);
	else
		stat_print(&result);
	if (result.recording)
		note_losses(result.recording->status);
	return status;
}

const struct command stat_command = {
	.name = "stat",
	.summary = "count cycles, instructions and misses, and give IPC and top-down",
	.usage = "[OPTIONS] [TARGET]",
	.description =
		"Counts cycles, instructions, and cache and branch misses. It attaches none of the\n"
		"module's probes unless --ledger asks for them. For each function's IPC, use\n"
		"'kstall record -e cycles,instructions' and 'kstall report --view functions'.",
	.example = "kstall stat --topdown -- gzip -k big.log",
	.options = TARGET_OPTIONS | TAKES(TOPDOWN) | TAKES(LEDGER) | TAKES(NO_LEDGER) | TAKES(JSON),
	.run = run_stat,
};
