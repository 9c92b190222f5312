// SPDX-License-Identifier: GPL-2.0
#include "render/histogram.h"

#include <stdio.h>

#include "render/json.h"
#include "render/table.h"
#include "render/units.h"

#define BAR_WIDTH 30

static const struct {
	const char *name;
	unsigned int permille;
} percentiles[] = { { "p50", 500 }, { "p90", 900 }, { "p99", 990 }, { "p99.9", 999 } };

static void print_bars(const struct histogram *histogram)
{
	struct table *table = table_new("rrrl");
	int first = HISTOGRAM_BUCKETS, last = 0;
	u64 tallest = 0;

	for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
		if (!histogram->counts[i])
			continue;
		first = MIN(first, i);
		last = i;
		tallest = MAX(tallest, histogram->counts[i]);
	}
	table_add_all(table, "from us", "to us", "count", "");
	for (int i = first; i <= last; i++)
		table_add_all(table, format_count(bucket_low(i)).text,
			      format_count(bucket_high(i)).text,
			      format_count(histogram->counts[i]).text,
			      format_bar(histogram->counts[i], tallest, BAR_WIDTH).text);
	table_print(table, 2);
}

void histogram_print(const struct histogram *histogram, const char *title)
{
	printf("%s\n\n", title);
	if (!histogram->count) {
		puts("count 0");
		return;
	}
	print_bars(histogram);
	printf("\ncount %s, mean %s\n", format_count(histogram->count).text,
	       format_duration(histogram->total_ns / histogram->count).text);
	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++) {
		int bucket = histogram_percentile(histogram, percentiles[i].permille);

		printf("%-5s %s to %s us\n", percentiles[i].name,
		       format_count(bucket_low(bucket)).text,
		       format_count(bucket_high(bucket)).text);
	}
}

static void set_bounds(struct json_object *object, int bucket)
{
	json_set_u64(object, "low", bucket_low(bucket));
	json_set_u64(object, "high", bucket_high(bucket));
}

void histogram_print_json(const struct histogram *histogram, const char *name)
{
	struct json_object *document = json_object_new_object();
	struct json_object *buckets, *bounds;

	json_set_string(document, "name", name);
	json_set_string(document, "unit", "us");
	json_set_u64(document, "count", histogram->count);
	json_set_u64(document, "dropped", histogram->dropped);
	if (histogram->count)
		json_set_double(document, "mean",
				(double)histogram->total_ns / NSEC_PER_USEC / histogram->count);

	bounds = json_set_object(document, "percentiles");
	for (size_t i = 0; histogram->count && i < ARRAY_SIZE(percentiles); i++)
		set_bounds(json_set_object(bounds, percentiles[i].name),
			   histogram_percentile(histogram, percentiles[i].permille));

	buckets = json_set_array(document, "buckets");
	for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
		struct json_object *bucket;

		if (!histogram->counts[i])
			continue;
		bucket = json_append_object(buckets);
		set_bounds(bucket, i);
		json_set_u64(bucket, "count", histogram->counts[i]);
	}
	json_print(document);
}
