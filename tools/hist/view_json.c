// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "hist/view.h"
#include "util/json.h"

static void set_value(struct json_object *object, const char *key, s128 value)
{
	if (value < 0)
		json_object_object_add(object, key, json_object_new_int64((gint64)value));
	else
		json_set_u64(object, key, (u64)value);
}

static void set_bounds(struct json_object *object, s128 low, s128 high)
{
	set_value(object, "low", low);
	set_value(object, "high", high);
}

static void add_bucket(struct json_object *array, const struct histogram *histogram,
		       const struct bucket *row)
{
	struct json_object *bucket = json_append_object(array);

	if (histogram->scale == SCALE_NAMES)
		json_set_string(bucket, "name", row->name);
	else
		set_bounds(bucket, row->low, row->high);
	json_set_u64(bucket, "count", row->count);
	if (histogram->scale == SCALE_NAMES && histogram->summed)
		json_set_u64(bucket, "sum", row->sum);
	if (row->peak)
		json_set_bool(bucket, "peak", true);
}

static void describe_cut(struct json_object *object, const struct histogram *histogram,
			 const struct distribution *distribution, enum cut cut)
{
	double ns_per_unit = g_strcmp0(histogram->field, "us") ? 1 : NSEC_PER_USEC;
	struct json_object *buckets;
	const struct bucket *row;

	json_set_u64(object, "count", distribution->cut_count[cut]);
	json_set_double(object, "total", (double)distribution->cut_ns[cut] / ns_per_unit);
	json_set_bool(object, "unfiltered", cut == CUT_UNFINISHED && histogram->unfiltered);
	buckets = json_set_array(object, "buckets");
	for_each_row(row, distribution->rows)
		if (row->cut_count[cut])
			add_bucket(buckets, histogram,
				   &(struct bucket){ .name = row->name,
						     .low = row->low,
						     .high = row->high,
						     .count = row->cut_count[cut] });
}

static void describe(struct json_object *object, const struct histogram *histogram,
		     const struct distribution *distribution)
{
	struct json_object *percentiles, *buckets;
	const struct bucket *row;

	json_set_u64(object, "count", distribution->count);
	if (distribution->count && !isnan(distribution->total)) {
		json_set_double(object, "mean", distribution->total / (double)distribution->count);
		json_set_double(object, "total", distribution->total);
	}
	json_set_u64(object, "peaks", distribution->nr_peaks);

	percentiles = json_set_object(object, "percentiles");
	for (int i = 0; i < distribution->nr_percentiles; i++) {
		const struct percentile *percentile = &distribution->percentiles[i];

		set_bounds(json_set_object(percentiles, percentile->name), percentile->low,
			   percentile->high);
	}

	buckets = json_set_array(object, "buckets");
	for_each_row(row, distribution->rows)
		if (row->count)
			add_bucket(buckets, histogram, row);
	for (int cut = 0; histogram->has_cuts && cut < NR_CUTS; cut++)
		describe_cut(json_set_object(object,
					     cut == CUT_UNFINISHED ? "unfinished" : "began_before"),
			     histogram, distribution, cut);
}

void histogram_print_json(const struct histogram_view *view)
{
	const struct histogram *histogram = view->distributions->histogram;
	struct json_object *document = json_object_new_object(), *groups;
	const struct distribution *group;

	json_set_string(document, "name", view->name);
	json_set_string(document, "field", histogram->field);
	json_set_string(document, "unit", field_unit(histogram->field));
	json_set_u64(document, "dropped", histogram->dropped);
	json_set_u64(document, "missed", view->missed);
	json_set_u64(document, "unreturned", view->unreturned);
	describe(document, histogram, &view->distributions->all);

	json_set_string(document, "by", histogram->by);
	groups = json_set_array(document, "groups");
	for_each_row(group, view->distributions->groups) {
		struct json_object *object = json_append_object(groups);

		json_set_string(object, "key", group->group);
		describe(object, histogram, group);
	}
	json_print(document);
}
