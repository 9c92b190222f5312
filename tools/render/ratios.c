// SPDX-License-Identifier: GPL-2.0
/* The part of the functions view that sets several events side by side: IPC, misses and stalls. */
#include "analysis/ratios.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "render/cpu.h"
#include "util/table.h"
#include "util/units.h"

/* The text leaves out a function that is below this share of every event. */
#define MIN_SELF 0.005

static void add_row(struct table *table, const struct ratios *ratios, const char *function)
{
	for (guint i = 0; i < ratios->nr_known; i++) {
		double value = ratios_value(ratios, ratios->known[i], function);

		if (isnan(value))
			table_add(table, "-");
		else if (ratios->known[i]->is_share)
			table_add(table, format_fraction(value).text);
		else
			table_addf(table, "%.2f", value);
	}
	for (guint i = 0; i < ratios->nr_events; i++) {
		double weight = ratios_weight(ratios, ratios->events[i], function);

		table_add(table, weight ? format_real(weight).text : "-");
	}
	table_add(table, function ?: "(all)");
}

/* Adds the functions that stand out in one event and are not in @shown yet. */
static void add_rows(struct table *table, const struct ratios *ratios,
		     const struct functions *functions, GHashTable *shown)
{
	for (guint i = 0; i < functions->ranked->len; i++) {
		const struct function *function = functions->ranked->pdata[i];

		if (!function->self || function->self < MIN_SELF * functions->total)
			break;
		if (g_hash_table_add(shown, function->name))
			add_row(table, ratios, function->name);
	}
}

void ratios_print(const struct recording *recording, const struct functions *leading)
{
	g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
	struct ratios *ratios = ratios_new(recording);
	char alignment[NR_RATIOS + KST_MAX_EVENTS + 2] = "";
	struct table *table;

	if (!ratios)
		return;
	memset(alignment, 'r', ratios->nr_known + ratios->nr_events);
	alignment[ratios->nr_known + ratios->nr_events] = 'l';
	table = table_new(alignment);
	for (guint i = 0; i < ratios->nr_known; i++)
		table_add(table, ratios->known[i]->heading);
	for (guint i = 0; i < ratios->nr_events; i++)
		table_add(table, ratios->events[i]);
	table_add(table, "function");

	add_row(table, ratios, NULL);
	add_rows(table, ratios, leading, shown);
	for (guint i = 0; i < ratios->nr_events; i++)
		add_rows(table, ratios, ratios->functions[i], shown);

	printf("\nEvents in each function itself");
	if (ratios->nr_known)
		printf("; a ratio needs %d samples of each", RATIO_MIN_SAMPLES);
	puts(":");
	table_print(table, 0);
	ratios_free(ratios);
}

static void set_ratios(struct json_object *object, const struct ratios *ratios,
		       const char *function)
{
	struct json_object *events = json_set_object(object, "events");

	for (guint i = 0; i < ratios->nr_events; i++)
		json_set_double(events, ratios->events[i],
				ratios_weight(ratios, ratios->events[i], function));
	for (guint i = 0; i < ratios->nr_known; i++)
		json_set_double(object, ratios->known[i]->key,
				ratios_value(ratios, ratios->known[i], function));
}

void ratios_add_json(struct json_object *document, const struct recording *recording)
{
	struct json_object *array = json_object_object_get(document, "functions");
	struct ratios *ratios = ratios_new(recording);

	if (!ratios)
		return;
	set_ratios(document, ratios, NULL);
	for (size_t i = 0; i < json_object_array_length(array); i++) {
		struct json_object *object = json_object_array_get_idx(array, i);

		set_ratios(object, ratios,
			   json_object_get_string(json_object_object_get(object, "name")));
	}
	ratios_free(ratios);
}
