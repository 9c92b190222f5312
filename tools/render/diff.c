// SPDX-License-Identifier: GPL-2.0
#include "render/views.h"

#define MAX_ROWS 15
/* A smaller change of a share would print as 0.0. */
#define MIN_CHANGE 0.0005

static void add_shares(struct table *table, const double value[NR_SIDES])
{
	for (int side = 0; side < NR_SIDES; side++)
		table_add(table, "%s",
			  value[side] ? format_label("%.1f%%", 100 * value[side]).text : "-");
	table_add(table, "%+.1f", 100 * change_of(value));
}

/* @sign is 1 for those that grew, and -1 for those that shrank. */
static void print_functions(const GPtrArray *changes, const char *title, int sign)
{
	struct table *table = table_new("rrrrl");
	guint rows = 0;

	for (; rows < MIN(changes->len, MAX_ROWS); rows++) {
		guint i = sign > 0 ? rows : changes->len - 1 - rows;
		const struct change *change = changes->pdata[i];

		if (sign * change_of(change->value) < MIN_CHANGE)
			break;
		if (!rows)
			table_add(table, "before\tafter\tchange\twith callees\tfunction");
		add_shares(table, change->value);
		table_add(table, "%+.1f\t%s", 100 * change_of(change->total), change->name);
	}
	printf("\n%s%s\n", title, rows ? "" : ": none");
	table_print(table, 2);
}

static void print_buckets(const struct comparison *comparison)
{
	struct table *table = table_new("rrrl");

	printf("\nBUCKETS, %s\n",
	       comparison->per_second ? "in seconds for each second of the run" : "as shares");
	table_add(table, "before\tafter\tchange\tbucket");
	for_each_entry(const struct change, change, comparison->buckets) {
		if (comparison->per_second)
			table_add(table, "%.3f\t%.3f\t%+.3f", change->value[BEFORE],
				  change->value[AFTER], change_of(change->value));
		else
			add_shares(table, change->value);
		table_add(table, "%s", change->name);
	}
	table_print(table, 2);
}

/* Those that grew most, and those that shrank most. */
static void print_causes(const GPtrArray *causes)
{
	struct table *table = table_new("rrrl");

	table_add(table, "before\tafter\tchange\tcause");
	for_each_entry(const struct change, change, causes)
		if (ABS(change_of(change->value)) >= MIN_CHANGE &&
		    (change_nr < MAX_ROWS / 2 || change_nr + MAX_ROWS / 2 >= causes->len))
			table_add(table, "%.3f\t%.3f\t%+.3f\t%s", change->value[BEFORE],
				  change->value[AFTER], change_of(change->value), change->name);
	printf("\nCAUSES, in seconds for each second of the run, without idle time\n");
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
	if (comparison->causes)
		print_causes(comparison->causes);
}

static void put_values(const char *key, const double value[NR_SIDES])
{
	json_item(key, KEY("before", value[BEFORE]), KEY("after", value[AFTER]),
		  KEY("change", change_of(value)));
}

void diff_print_json(const struct comparison *comparison)
{
	json_keys(KEY("kind", comparison->kind));
	json_each_entry("functions", const struct change, change, comparison->functions) {
		json_keys(KEY("name", change->name));
		put_values("self_share", change->value);
		put_values("total_share", change->total);
	}
	json_each_entry("buckets", const struct change, change, comparison->buckets) {
		json_keys(KEY("name", change->name));
		put_values(comparison->per_second ? "per_second" : "share", change->value);
	}
	json_each_entry("causes", const struct change, change, comparison->causes) {
		json_keys(KEY("name", change->name));
		put_values("per_second", change->value);
	}
}
