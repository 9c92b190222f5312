// SPDX-License-Identifier: GPL-2.0
#include "stat/view.h"

#include <stdio.h>

#include "util/json.h"
#include "util/table.h"
#include "util/units.h"

#define BAR_WIDTH 20

/* It is shown in the row of its dividend. */
struct ratio {
	const char *key;
	const char *dividend;
	const char *divisor;
	int factor;
	const char *meaning;
};

static const struct ratio ratios[] = {
	{ "ipc", "instructions", "cycles", 1, " IPC" },
	{ "cpi", "cycles", "instructions", 1, " CPI" },
	{ "cache_miss_rate", "cache-misses", "cache-references", 100, "% of references" },
	{ "branch_miss_rate", "branch-misses", "branches", 100, "% of branches" },
};

static double ratio_of(const struct ratio *ratio, const GArray *counts)
{
	return count_of(counts, ratio->dividend) / count_of(counts, ratio->divisor);
}

/* Returns the sum of all. */
static u64 sum_buckets(const struct recording *recording, u64 *bucket_ns)
{
	const struct thread *thread;
	u64 total_ns = 0;

	for_each_row(thread, recording->threads) {
		for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
			bucket_ns[bucket] += thread->bucket_ns[bucket];
		total_ns += thread->total_ns;
	}
	return total_ns;
}

static void add_count(struct table *table, const struct count *count, const GArray *counts)
{
	g_autoptr(GString) remark = g_string_new(NULL);

	table_add(table, count->event);
	if (isnan(count->value))
		table_add(table, count->supported ? "not counted" : "not supported");
	else if (!strcmp(count->event, "task-clock"))
		table_add(table, format_duration((u64)count->value).text);
	else
		table_add(table, format_count((u64)count->value).text);

	for (size_t i = 0; i < ARRAY_SIZE(ratios); i++) {
		double value = ratio_of(&ratios[i], counts) * ratios[i].factor;

		if (!strcmp(ratios[i].dividend, count->event) && isfinite(value))
			g_string_printf(remark, "%.2f%s  ", value, ratios[i].meaning);
	}
	if (count->supported && isnan(count->value))
		g_string_append(remark, "(no counter was free)");
	else if (count->supported && count->coverage < 1)
		g_string_append_printf(remark, "(multiplexed: scaled from %.1f%% of the time)",
				       100 * count->coverage);
	table_add(table, g_strchomp(remark->str));
}

static void print_topdown(const struct core_counts *core)
{
	struct table *table = table_new("lrl");
	bool any = false;

	for (int i = 0; i < NR_TD_CLASSES; i++) {
		if (isnan(core->shares[i]))
			continue;
		table_addf(table, "%s%s", i % TD_LEVEL_1_STEP ? "  " : "", topdown_names[i]);
		table_addf(table, "%.1f%%", 100 * core->shares[i]);
		table_add(table, format_bar((u64)(1000 * core->shares[i]), 1000, BAR_WIDTH).text);
		any = true;
	}
	printf("\nTop-down, as shares of %s (%s)%s\n", core->method->unit, core->method->name,
	       any ? ":" : ": its events were not counted.");
	table_print(table, 2);
}

static void print_core(const struct core_counts *core, bool hybrid)
{
	struct table *table = table_new("lrl");
	const struct count *count;

	if (hybrid)
		printf("\nOn %s:\n", core->pmu);
	for_each_row(count, core->counts)
		add_count(table, count, core->counts);
	table_print(table, 2);
	if (core->method)
		print_topdown(core);
}

static void print_ledger(const struct recording *recording)
{
	u64 bucket_ns[KST_NR_BUCKETS] = {}, total_ns = sum_buckets(recording, bucket_ns);
	struct table *table = table_new("lrrl");

	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
		if (bucket_ns[bucket])
			table_add_all(table, kst_bucket_name(bucket),
				      format_duration(bucket_ns[bucket]).text,
				      format_share(bucket_ns[bucket], total_ns).text,
				      format_bar(bucket_ns[bucket], total_ns, BAR_WIDTH).text);
	printf("\nThe threads' time, %s in all:\n", format_duration(total_ns).text);
	table_print(table, 2);
}

void stat_print(const struct stat_result *result)
{
	const struct core_counts *core;

	printf("Counts over %s%s:\n", format_duration(result->elapsed_ns).text,
	       result->user_only ? ", in user mode only" : "");
	for_each_row(core, result->cores)
		print_core(core, result->cores->len > 1);
	if (result->recording)
		print_ledger(result->recording);
}

static void set_counts(struct json_object *parent, const GArray *counts)
{
	struct json_object *events = json_set_object(parent, "counters");
	const struct count *count;

	for_each_row(count, counts) {
		struct json_object *object = json_set_object(events, count->event);

		if (isnan(count->value)) {
			json_set_string(object, "state",
					count->supported ? "not counted" : "not supported");
			json_set_string(object, "value", NULL);
		} else {
			json_set_string(object, "state",
					count->coverage < 1 ? "scaled" : "counted");
			json_set_u64(object, "value", (u64)count->value);
		}
		json_set_double(object, "coverage", count->coverage);
	}
	for (size_t i = 0; i < ARRAY_SIZE(ratios); i++)
		json_set_double(parent, ratios[i].key, ratio_of(&ratios[i], counts));
}

static void add_core(struct json_object *object, const struct core_counts *core)
{
	json_set_string(object, "name", core->pmu);
	set_counts(object, core->counts);
	if (!core->method)
		return;
	object = json_set_object(object, "topdown");
	json_set_string(object, "method", core->method->name);
	json_set_string(object, "unit", core->method->unit);
	for (int i = 0; i < NR_TD_CLASSES; i++)
		json_set_double(object, topdown_names[i], core->shares[i]);
}

static void set_ledger(struct json_object *object, const struct recording *recording)
{
	u64 bucket_ns[KST_NR_BUCKETS] = {};

	json_set_u64(object, "total_ns", sum_buckets(recording, bucket_ns));
	json_set_buckets(object, bucket_ns);
}

void stat_print_json(const struct stat_result *result)
{
	struct json_object *document = json_object_new_object(), *pmus;
	const struct core_counts *core;

	json_set_u64(document, "elapsed_ns", result->elapsed_ns);
	json_set_bool(document, "user_only", result->user_only);
	pmus = json_set_array(document, "pmus");
	for_each_row(core, result->cores)
		add_core(json_append_object(pmus), core);
	if (result->recording)
		set_ledger(json_set_object(document, "ledger"), result->recording);
	else
		json_set_string(document, "ledger", NULL);
	json_print(document);
}
