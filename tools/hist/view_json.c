// SPDX-License-Identifier: GPL-2.0
#include "hist/histogram.h"
#include "util/json.h"

static void put_bucket(const struct histogram *histogram, const struct bucket *row, u64 count,
		       bool is_cut)
{
	bool named = histogram->scale == SCALE_NAMES;

	if (count)
		json_item(NULL, KEY_IF(named, "name", row->name), KEY_IF(!named, "low", row->low),
			  KEY_IF(!named, "high", row->high), KEY("count", count),
			  KEY_IF(named && histogram->summed, "sum", is_cut ? 0 : row->sum),
			  KEY_IF(row->peak && !is_cut, "peak", row->peak));
}

static void put_cut(const struct histogram *histogram, const struct distribution *all, enum cut cut)
{
	double ns_per_unit = g_strcmp0(histogram->field, "us") ? 1 : NSEC_PER_USEC;

	json_keys(KEY("count", all->cut_count[cut]), KEY("total", all->cut_ns[cut] / ns_per_unit),
		  KEY("unfiltered", (bool)(cut == CUT_UNFINISHED && histogram->unfiltered)));
	json_in_array("buckets")
		for_each_row(const struct bucket, row, all->rows)
			put_bucket(histogram, row, row->cut_count[cut], true);
}

static void put_distribution(const struct histogram *histogram, const struct distribution *all)
{
	const struct percentile *percentile = all->percentiles;
	bool has_total = all->count && !isnan(all->total);

	json_keys(KEY("count", all->count), KEY_IF(has_total, "mean", all->total / all->count),
		  KEY_IF(has_total, "total", all->total), KEY("peaks", all->nr_peaks));
	json_in_object("percentiles")
		for (int i = 0; i < all->nr_percentiles; i++, percentile++)
			json_item(percentile->name, KEY("low", percentile->low),
				  KEY("high", percentile->high));
	json_in_array("buckets")
		for_each_row(const struct bucket, row, all->rows)
			put_bucket(histogram, row, row->count, false);
	for (int cut = 0; histogram->has_cuts && cut < NR_CUTS; cut++)
		json_in_object(cut == CUT_UNFINISHED ? "unfinished" : "began_before")
			put_cut(histogram, all, cut);
}

void histogram_print_json(const struct histogram_view *view)
{
	const struct histogram *histogram = view->distributions->histogram;

	json_in_object(NULL) {
		json_keys(KEY("name", view->name), KEY("field", histogram->field),
			  KEY("unit", field_unit(histogram->field)),
			  KEY("dropped", histogram->dropped), KEY("missed", histogram->missed),
			  KEY("unreturned", view->unreturned), KEY("by", histogram->by));
		put_distribution(histogram, &view->distributions->all);
		json_each_row("groups", const struct distribution, group,
			      view->distributions->groups) {
			json_keys(KEY("key", group->group));
			put_distribution(histogram, group);
		}
	}
}
