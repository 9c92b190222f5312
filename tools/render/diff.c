// SPDX-License-Identifier: GPL-2.0
#include "render/diff.h"

#include <stdio.h>

#include "util/json.h"
#include "util/table.h"

#define MAX_ROWS 15
/* A smaller change of a share would print as 0.0. */
#define MIN_CHANGE 0.0005

static void add_shares(struct table *table, const double value[NR_SIDES])
{
	for (int side = 0; side < NR_SIDES; side++) {
		if (value[side])
			table_addf(table, "%.1f%%", 100 * value[side]);
		else
			table_add(table, "-");
	}
	table_addf(table, "%+.1f", 100 * change_of(value));
}

static void add_rates(struct table *table, const double value[NR_SIDES])
{
	table_addf(table, "%.3f", value[BEFORE]);
	table_addf(table, "%.3f", value[AFTER]);
	table_addf(table, "%+.3f", change_of(value));
}

/* @sign is 1 for those that grew, and -1 for those that shrank. */
static void print_functions(const GArray *changes, const char *title, int sign)
{
	struct table *table = table_new("rrrrl");
	guint rows = 0;

	for (; rows < MIN(changes->len, MAX_ROWS); rows++) {
		guint i = sign > 0 ? rows : changes->len - 1 - rows;
		const struct change *change = &g_array_index(changes, struct change, i);

		if (sign * change_of(change->value) < MIN_CHANGE)
			break;
		if (!rows)
			table_add_all(table, "before", "after", "change", "with callees",
				      "function");
		add_shares(table, change->value);
		table_addf(table, "%+.1f", 100 * change_of(change->total));
		table_add(table, change->name);
	}
	printf("\n%s%s\n", title, rows ? "" : ": none");
	table_print(table, 2);
}

static void print_buckets(const struct comparison *comparison)
{
	struct table *table = table_new("rrrl");
	const struct change *change;

	printf("\nBUCKETS, %s\n",
	       comparison->per_second ? "in seconds for each second of the run" : "as shares");
	table_add_all(table, "before", "after", "change", "bucket");
	for_each_row(change, comparison->buckets) {
		if (comparison->per_second)
			add_rates(table, change->value);
		else
			add_shares(table, change->value);
		table_add(table, change->name);
	}
	table_print(table, 2);
}

void diff_print(const struct comparison *comparison)
{
	printf("Before: %s\nAfter:  %s\n", comparison->names[BEFORE], comparison->names[AFTER]);
	printf("Each function's own share of its run's %s stacks; changes are in points.\n",
	       comparison->kind);
	print_functions(comparison->functions, "GREW", 1);
	print_functions(comparison->functions, "SHRANK", -1);
	if (comparison->buckets->len)
		print_buckets(comparison);
}

static void set_values(struct json_object *object, const double value[NR_SIDES])
{
	json_set_double(object, "before", value[BEFORE]);
	json_set_double(object, "after", value[AFTER]);
	json_set_double(object, "change", change_of(value));
}

static void add_changes(struct json_object *array, const GArray *changes, const char *key,
			bool with_total)
{
	const struct change *change;

	for_each_row(change, changes) {
		struct json_object *object = json_append_object(array);

		json_set_string(object, "name", change->name);
		set_values(json_set_object(object, key), change->value);
		if (with_total)
			set_values(json_set_object(object, "total_share"), change->total);
	}
}

void diff_print_json(const struct comparison *comparison)
{
	struct json_object *document = json_object_new_object();

	json_set_string(document, "kind", comparison->kind);
	add_changes(json_set_array(document, "functions"), comparison->functions, "self_share",
		    true);
	add_changes(json_set_array(document, "buckets"), comparison->buckets,
		    comparison->per_second ? "per_second" : "share", false);
	json_print(document);
}
