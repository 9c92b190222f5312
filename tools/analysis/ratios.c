// SPDX-License-Identifier: GPL-2.0
#include "analysis/ratios.h"

#include <math.h>
#include <string.h>

static const struct event_ratio all_ratios[NR_RATIOS] = {
	{ "ipc", "IPC", "instructions", "cycles", 1, false },
	{ "cache_mpki", "cache MPKI", "cache-misses", "instructions", 1000, false },
	{ "branch_mpki", "branch MPKI", "branch-misses", "instructions", 1000, false },
	{ "frontend_stall_share", "frontend", "stalled-cycles-frontend", "cycles", 1, true },
	{ "backend_stall_share", "backend", "stalled-cycles-backend", "cycles", 1, true },
};

struct sum {
	double weight;
	u64 nr_samples;
};

static const struct functions *functions_of(const struct ratios *ratios, const char *event)
{
	for (guint i = 0; i < ratios->nr_events; i++)
		if (!strcmp(ratios->events[i], event))
			return ratios->functions[i];
	return NULL;
}

struct ratios *ratios_new(const struct recording *recording)
{
	guint nr_events = g_strv_length(recording->events);
	struct ratios *ratios;

	if (nr_events < 2)
		return NULL;
	ratios = g_new0(struct ratios, 1);
	ratios->nr_events = nr_events;
	for (guint i = 0; i < nr_events; i++) {
		ratios->events[i] = recording->events[i];
		ratios->functions[i] = functions_of_samples(recording, recording->events[i]);
	}
	for (int i = 0; i < NR_RATIOS; i++)
		if (functions_of(ratios, all_ratios[i].dividend) &&
		    functions_of(ratios, all_ratios[i].divisor))
			ratios->known[ratios->nr_known++] = &all_ratios[i];
	return ratios;
}

void ratios_free(struct ratios *ratios)
{
	for (guint i = 0; i < ratios->nr_events; i++)
		functions_free(ratios->functions[i]);
	g_free(ratios);
}

static struct sum sum_of(const struct ratios *ratios, const char *event, const char *name)
{
	const struct functions *functions = functions_of(ratios, event);
	const struct function *function;

	if (!name)
		return (struct sum){ functions->total, functions->nr_samples };
	function = functions_find(functions, name);
	return function ? (struct sum){ function->self, function->nr_samples } : (struct sum){};
}

double ratios_weight(const struct ratios *ratios, const char *event, const char *function)
{
	return sum_of(ratios, event, function).weight;
}

double ratios_value(const struct ratios *ratios, const struct event_ratio *ratio,
		    const char *function)
{
	struct sum dividend = sum_of(ratios, ratio->dividend, function);
	struct sum divisor = sum_of(ratios, ratio->divisor, function);

	if (MIN(dividend.nr_samples, divisor.nr_samples) < RATIO_MIN_SAMPLES || !divisor.weight)
		return NAN;
	return ratio->factor * dividend.weight / divisor.weight;
}
