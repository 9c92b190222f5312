// SPDX-License-Identifier: GPL-2.0
#include "hist/histogram.h"

/* A bucket with less of the whole is no peak. */
#define MIN_PEAK_SHARE 0.01

#define row_at(rows, i) (&g_array_index(rows, struct bucket, i))

static double total_of(const struct histogram *histogram, const struct bucket *bucket)
{
	if (histogram->scale == SCALE_NAMES)
		return NAN;
	if (!strcmp(histogram->field, "us") && !g_strcmp0(histogram->summed, "ns"))
		return (double)bucket->sum / NSEC_PER_USEC;
	if (bucket->low == bucket->high)
		return (double)bucket->low * (double)bucket->count;
	/* The kernel's sum wraps around. */
	if (g_strcmp0(histogram->summed, histogram->field) ||
	    (double)bucket->high * (double)bucket->count > (double)G_MAXUINT64)
		return NAN;
	return (double)bucket->sum;
}

static void find_percentiles(struct distribution *distribution)
{
	static const struct {
		const char *name;
		int permille;
	} wanted[NR_PERCENTILES] = {
		{ "p50", 500 }, { "p90", 900 }, { "p99", 990 }, { "p99.9", 999 }
	};

	for (int i = 0; i < NR_PERCENTILES; i++) {
		s128 rank = ((s128)distribution->count * wanted[i].permille + 999) / 1000;
		const struct bucket *row = row_at(distribution->rows, 0);

		for (; row->count < rank; row++)
			rank -= row->count;
		distribution->percentiles[i] =
			(struct percentile){ wanted[i].name, row->low, row->high };
	}
	distribution->nr_percentiles = NR_PERCENTILES;
}

/* A power of two gets a row each; a gap between linear buckets gets one for all of it. */
static GArray *with_gaps(GArray *rows, enum scale scale)
{
	GArray *filled = g_array_new(false, false, sizeof(struct bucket));
	s128 next = 0;

	for_each_row(const struct bucket, row, rows) {
		while (next > 0 && next < row->low) {
			struct bucket gap = { .name = "", .low = next, .high = row->low - 1 };

			if (scale == SCALE_LOG2)
				gap.high = MIN(gap.high, MAX(2 * (next - 1), 1));
			g_array_append_val(filled, gap);
			next = gap.high + 1;
		}
		g_array_append_val(filled, *row);
		next = row->high + 1;
	}
	g_array_unref(rows);
	return filled;
}

/*
 * Whether, going from row @at by @step, the counts dip before they pass its own: to half of it or
 * less, and by more than twice what chance would explain. Of equal rows the first is the peak.
 */
static bool stands_out(const GArray *rows, int at, int step)
{
	double height = (double)row_at(rows, at)->count;

	for (int i = at + step; i >= 0 && i < (int)rows->len && row_at(rows, i)->low >= 0;
	     i += step) {
		double count = (double)row_at(rows, i)->count;

		if (count > height || (count == height && step < 0))
			return false;
		if (count <= height / 2 && height - count > 2 * sqrt(height + count))
			return true;
	}
	return true;
}

static void find_peaks(struct distribution *distribution)
{
	struct bucket *last = NULL;

	for_each_row(struct bucket, row, distribution->rows) {
		row->peak = row->count && row->low >= 0 &&
			    (double)row->count >= MIN_PEAK_SHARE * (double)distribution->count &&
			    stands_out(distribution->rows, (int)row_nr, -1) &&
			    stands_out(distribution->rows, (int)row_nr, 1);
		distribution->nr_peaks += row->peak;
		last = row->peak ? row : last;
	}
	if (last && distribution->nr_peaks == 1) {
		last->peak = false;
		distribution->nr_peaks = 0;
	}
}

static void rank_buckets(GArray *rows)
{
	rank_rows(rows, offsetof(struct bucket, count));
	for (guint i = rows->len; i-- && !row_at(rows, i)->count;)
		if (bucket_is_empty(row_at(rows, i)))
			g_array_remove_index_fast(rows, i);
}

/* Of the @length buckets from @first on, taken as one group. */
static struct distribution describe(const struct histogram *histogram, guint first, guint length,
				    enum order order)
{
	struct distribution result = { .rows = g_array_new(false, false, sizeof(struct bucket)) };

	if (length)
		g_array_append_vals(result.rows, row_at(histogram->buckets, first), length);
	for_each_row(struct bucket, row, result.rows)
		row->group = "";
	buckets_merge(result.rows);

	for_each_row(struct bucket, row, result.rows) {
		result.count += row->count;
		result.tallest = MAX(result.tallest, row->count);
		result.total += total_of(histogram, row);
		for (int cut = 0; cut < NR_CUTS; cut++) {
			result.cut_count[cut] += row->cut_count[cut];
			result.cut_ns[cut] += row->cut_ns[cut];
		}
	}
	if (result.count && histogram->scale != SCALE_NAMES)
		find_percentiles(&result);
	if (histogram->scale <= SCALE_LINEAR) {
		result.rows = with_gaps(result.rows, histogram->scale);
		find_peaks(&result);
	}
	if (order == ORDER_COUNT || (order == ORDER_DEFAULT && histogram->scale == SCALE_NAMES))
		rank_buckets(result.rows);
	return result;
}

struct distributions *distributions_new(const struct histogram *histogram, enum order order)
{
	struct distributions *result = g_new(struct distributions, 1);
	const GArray *buckets = histogram->buckets;

	result->histogram = histogram;
	result->all = describe(histogram, 0, buckets->len, order);
	result->groups = g_array_new(false, false, sizeof(struct distribution));
	for (guint first = 0, end = 0; histogram->by && first < buckets->len; first = end) {
		const char *name = row_at(buckets, first)->group;
		struct distribution group;

		while (end < buckets->len && !strcmp(row_at(buckets, end)->group, name))
			end++;
		group = describe(histogram, first, end - first, order);
		group.group = name;
		g_array_append_val(result->groups, group);
	}
	if (order != ORDER_KEY)
		rank_rows(result->groups, offsetof(struct distribution, count));
	return result;
}

void distributions_free(struct distributions *distributions)
{
	for_each_row(struct distribution, group, distributions->groups)
		g_array_unref(group->rows);
	g_array_unref(distributions->groups);
	g_array_unref(distributions->all.rows);
	g_free(distributions);
}
