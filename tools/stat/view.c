// SPDX-License-Identifier: GPL-2.0
#include "stat/stat.h"
#include "util/json.h"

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
	u64 total_ns = 0;

	for_each_row(const struct thread, thread, recording->threads) {
		for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
			bucket_ns[bucket] += thread->bucket_ns[bucket];
		total_ns += thread->total_ns;
	}
	return total_ns;
}

static const char *state_of(const struct count *count)
{
	if (isnan(count->value))
		return count->supported ? "not counted" : "not supported";
	return count->coverage < 1 ? "scaled" : "counted";
}

static void add_count(struct table *table, const struct count *count, const GArray *counts)
{
	bool is_time = !strcmp(count->event, "task-clock");
	GString *remark = arena_string("");
	u64 number = saturated(count->value);

	for (size_t i = 0; i < ARRAY_SIZE(ratios); i++) {
		double value = ratio_of(&ratios[i], counts) * ratios[i].factor;

		if (!strcmp(ratios[i].dividend, count->event) && isfinite(value))
			say(remark, "%.2f%s  ", value, ratios[i].meaning);
	}
	if (count->supported && isnan(count->value))
		say(remark, "(no counter was free)");
	else if (count->supported && count->coverage < 1)
		say(remark, "(multiplexed: scaled from %.1f%% of the time)", 100 * count->coverage);
	table_add(table, "%s\t%s\t%s", count->event,
		  isnan(count->value) ? state_of(count) :
					(is_time ? format_duration : format_count)(number).text,
		  g_strchomp(remark->str));
}

static void print_topdown(const struct meter *core)
{
	struct table *table = table_new("lrl");
	bool any = false;

	for (int i = 0; i < NR_TD_CLASSES; i++) {
		if (isnan(core->shares[i]))
			continue;
		table_add(table, "%s%s\t%.1f%%\t%s", i % TD_LEVEL_1_STEP ? "  " : "",
			  topdown_names[i], 100 * core->shares[i],
			  format_bar((u64)(1000 * core->shares[i]), 1000, BAR_WIDTH).text);
		any = true;
	}
	printf("\nTop-down, as shares of %s (%s)%s\n", core->method->unit, core->method->name,
	       any ? ":" : ": its events were not counted.");
	table_print(table, 2);
}

static void print_core(const struct meter *core, bool hybrid)
{
	struct table *table = table_new("lrl");

	if (hybrid)
		printf("\nOn %s:\n", core->pmu->name);
	for_each_row(const struct count, count, core->counts)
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
			table_add(table, "%s\t%s\t%s\t%s", kst_bucket_name(bucket),
				  format_duration(bucket_ns[bucket]).text,
				  format_share(bucket_ns[bucket], total_ns).text,
				  format_bar(bucket_ns[bucket], total_ns, BAR_WIDTH).text);
	printf("\nThe threads' time, %s in all:\n", format_duration(total_ns).text);
	table_print(table, 2);
}

void stat_print(const struct stat_result *result)
{
	printf("Counts over %s%s:\n", format_duration(result->elapsed_ns).text,
	       counters_user_only ? ", in user mode only" : "");
	for_each_row(const struct meter, core, result->cores)
		print_core(core, result->cores->len > 1);
	if (result->recording)
		print_ledger(result->recording);
}

static void put_core(const struct meter *core)
{
	json_keys(KEY("name", core->pmu->name));
	json_in_object("counters")
		for_each_row(const struct count, count, core->counts)
			json_item(count->event, KEY("state", state_of(count)),
				  isnan(count->value) ? NULL_KEY("value") :
							KEY("value", (u64)count->value),
				  KEY("coverage", count->coverage));
	for (size_t i = 0; i < ARRAY_SIZE(ratios); i++)
		json_keys(KEY(ratios[i].key, ratio_of(&ratios[i], core->counts)));
	if (!core->method)
		return;
	json_in_object("topdown") {
		json_keys(KEY("method", core->method->name), KEY("unit", core->method->unit));
		for (int i = 0; i < NR_TD_CLASSES; i++)
			json_keys(KEY(topdown_names[i], core->shares[i]));
	}
}

void stat_print_json(const struct stat_result *result)
{
	u64 bucket_ns[KST_NR_BUCKETS] = {};

	json_keys(KEY("elapsed_ns", result->elapsed_ns), KEY("user_only", counters_user_only),
		  KEY_IF(!result->recording, "ledger", (char *)NULL));
	json_each_row("pmus", const struct meter, core, result->cores)
		put_core(core);
	if (!result->recording)
		return;
	json_in_object("ledger") {
		json_keys(KEY("total_ns", sum_buckets(result->recording, bucket_ns)));
		json_buckets(bucket_ns);
	}
}
