// SPDX-License-Identifier: GPL-2.0
/* The part of the functions view that sets several events side by side: IPC, misses and stalls. */
#include "render/views.h"

/* With fewer samples of either event, chance moves a ratio by more than a fifth. */
#define MIN_SAMPLES 50
/* The text leaves out a function that is below this share of every event. */
#define MIN_SELF 0.005

static const struct ratio {
	const char *key, *heading, *dividend, *divisor;
	int factor;
	bool is_share;
} all_ratios[] = {
	{ "ipc", "IPC", "instructions", "cycles", 1, false },
	{ "cache_mpki", "cache MPKI", "cache-misses", "instructions", 1000, false },
	{ "branch_mpki", "branch MPKI", "branch-misses", "instructions", 1000, false },
	{ "frontend_stall_share", "frontend", "stalled-cycles-frontend", "cycles", 1, true },
	{ "backend_stall_share", "backend", "stalled-cycles-backend", "cycles", 1, true },
};

struct ratios {
	char **events;
	struct functions functions[KST_MAX_EVENTS];
	GPtrArray *known; /* those whose events were both sampled */
};

static const struct functions *functions_of(const struct ratios *ratios, const char *event)
{
	for (guint i = 0; ratios->events[i]; i++)
		if (!strcmp(ratios->events[i], event))
			return &ratios->functions[i];
	return NULL;
}

const struct ratios *ratios_new(const struct recording *recording)
{
	struct ratios *ratios = arena_new(struct ratios, 1);

	if (g_strv_length(recording->events) < 2)
		return NULL;
	ratios->events = recording->events;
	ratios->known = arena_list();
	for (guint i = 0; ratios->events[i]; i++)
		ratios->functions[i] =
			functions_of_samples(recording, ratios->events[i], WITH_TOTALS);
	for (const struct ratio *ratio = all_ratios; ratio < all_ratios + ARRAY_SIZE(all_ratios);
	     ratio++)
		if (functions_of(ratios, ratio->dividend) && functions_of(ratios, ratio->divisor))
			g_ptr_array_add(ratios->known, (void *)ratio);
	return ratios;
}

/* How far @event moved in the function @name itself; for NULL, in all. */
static struct function sum_of(const struct ratios *ratios, const char *event, const char *name)
{
	const struct functions *functions = functions_of(ratios, event);
	struct function all = { .self = functions->total, .nr_samples = functions->nr_samples };
	const struct function *function = name ? groups_find(&functions->groups, name) : &all;

	return function ? *function : (struct function){};
}

static double value_of(const struct ratios *ratios, const struct ratio *ratio, const char *name)
{
	struct function dividend = sum_of(ratios, ratio->dividend, name);
	struct function divisor = sum_of(ratios, ratio->divisor, name);

	if (MIN(dividend.nr_samples, divisor.nr_samples) < MIN_SAMPLES || !divisor.self)
		return NAN;
	return ratio->factor * fraction(dividend.self, divisor.self);
}

static void add_ratios(struct table *table, const struct ratios *ratios, const char *name)
{
	for_each_entry(const struct ratio, ratio, ratios->known) {
		double value = value_of(ratios, ratio, name);
		struct label label = ratio->is_share ? format_fraction(value) :
						       format_label("%.2f", value);

		table_add(table, "%s", isnan(value) ? "-" : label.text);
	}
	for (char **event = ratios->events; *event; event++) {
		double weight = sum_of(ratios, *event, name).self;

		table_add(table, "%s", weight ? format_real(weight).text : "-");
	}
	table_add(table, "%s", name ?: "(all)");
}

/* Adds the functions that stand out in one event and are not in @shown yet. */
static void add_rows(struct table *table, const struct ratios *ratios,
		     const struct functions *functions, GHashTable *shown)
{
	for_each_entry(const struct function, function, functions->ranked)
		if (function->self && function->self >= MIN_SELF * (double)functions->total &&
		    g_hash_table_add(shown, (void *)function->name))
			add_ratios(table, ratios, function->name);
}

void ratios_print(const struct ratios *ratios, const struct functions *leading)
{
	char *numbers = g_strnfill(ratios->known->len + g_strv_length(ratios->events), 'r');
	struct table *table = table_new(text_of("%sl", intern_take(numbers)));
	GHashTable *shown = arena_map(NULL, NULL);

	for_each_entry(const struct ratio, ratio, ratios->known)
		table_add(table, "%s", ratio->heading);
	table_add(table, "%s\tfunction", intern_take(g_strjoinv("\t", ratios->events)));
	add_ratios(table, ratios, NULL);
	add_rows(table, ratios, leading, shown);
	for (guint i = 0; ratios->events[i]; i++)
		add_rows(table, ratios, &ratios->functions[i], shown);
	printf("\nEvents in each function itself%s:\n",
	       ratios->known->len ? text_of("; a ratio needs %d samples of each", MIN_SAMPLES) :
				    "");
	table_print(table, 0);
}

void ratios_print_json(const struct ratios *ratios, const char *function)
{
	json_in_object("events")
		for (char **event = ratios->events; *event; event++)
			json_keys(KEY(*event, sum_of(ratios, *event, function).self));
	for_each_entry(const struct ratio, ratio, ratios->known)
		json_keys(KEY(ratio->key, value_of(ratios, ratio, function)));
}
