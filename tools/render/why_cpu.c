// SPDX-License-Identifier: GPL-2.0
/* What the threads did with their CPU time, and in which functions. */
#include <stdio.h>

#include "analysis/cpu.h"
#include "recording/samples.h"
#include "render/cpu.h"
#include "util/table.h"
#include "util/units.h"

#define HOTTEST 3
#define HOTTEST_IN_JSON 20
/* Less than this part of the CPU time is not worth a word. */
#define MINOR 1000

static const char *const use_names[NR_CPU_USES] = {
	[CPU_OWN_WORK] = "own_work", [CPU_RECLAIM] = "reclaim",	  [CPU_KSWAPD] = "kswapd",
	[CPU_FAULTS] = "faults",     [CPU_SPINNING] = "spinning", [CPU_INTERRUPTS] = "interrupts",
};

/* Of time if there is such an event, or else of the first. NULL without samples. */
static struct functions *find_hottest(const struct recording *recording, const char **event)
{
	*event = samples_clock(recording, NULL) ?: samples_event(recording, NULL, NULL);
	return *event ? functions_of_samples(recording, *event) : NULL;
}

static void print_split(const struct cpu_split *split)
{
	g_autoptr(GString) overhead = g_string_new(NULL);
	u64 own_ns = split->ns[CPU_OWN_WORK];

	printf("\n%-13s %8s  own work %s, overhead %s\n", "ON CPU",
	       format_duration(split->total_ns).text, format_share(own_ns, split->total_ns).text,
	       format_share(split->total_ns - own_ns, split->total_ns).text);
	for (int use = CPU_OWN_WORK + 1; use < NR_CPU_USES; use++)
		if (split->ns[use] > split->total_ns / MINOR)
			g_string_append_printf(overhead, "%s%s %s", overhead->len ? ", " : "",
					       use_names[use],
					       format_share(split->ns[use], split->total_ns).text);
	if (overhead->len)
		printf("  overhead: %s\n", overhead->str);
}

static void print_hottest(const struct functions *functions, const char *event)
{
	struct table *table = table_new("lrll");

	for (guint i = 0; i < MIN(functions->ranked->len, HOTTEST); i++) {
		const struct function *function = functions->ranked->pdata[i];
		char *threads;

		if (function->self <= functions->total / MINOR)
			break;
		threads = describe_threads(function);
		table_add_all(table, i ? "" : event,
			      format_fraction(function->self / functions->total).text,
			      function->name, threads);
		g_free(threads);
	}
	table_print(table, 2);
}

void why_print_cpu(const struct recording *recording)
{
	struct cpu_split split = cpu_split(recording);
	struct functions *functions;
	const char *event;

	functions = find_hottest(recording, &event);
	if (!functions)
		return;
	print_split(&split);
	print_hottest(functions, event);
	print_held_back(functions);
	functions_free(functions);
}

void why_add_cpu(struct json_object *document, const struct recording *recording)
{
	struct json_object *object = json_set_object(document, "oncpu");
	struct cpu_split split = cpu_split(recording);
	struct functions *functions;
	const char *event;

	json_set_u64(object, "total_ns", split.total_ns);
	for (int use = 0; use < NR_CPU_USES; use++) {
		g_autofree char *key = g_strconcat(use_names[use], "_ns", NULL);

		json_set_u64(object, key, split.ns[use]);
	}

	functions = find_hottest(recording, &event);
	json_set_string(object, "event", event);
	if (!functions)
		return;
	json_set_double(object, "held_back_share",
			fraction(functions->held_back, functions->total));
	functions_add_json(json_set_array(object, "functions"), functions, functions->total,
			   HOTTEST_IN_JSON, false);
	functions_free(functions);
}
