/* SPDX-License-Identifier: GPL-2.0 */
/* From the text of a hist file to a picture. */
#ifndef KSTALL_HIST_HISTOGRAM_H
#define KSTALL_HIST_HISTOGRAM_H

#include "util/util.h"

/* histogram.c: the entries of a hist trigger, read from the text of its "hist" file. */
/* Holds any field, signed or not. */
typedef __int128 s128;

enum scale {
	SCALE_LOG2,
	SCALE_LINEAR,
	SCALE_EXACT,
	SCALE_NAMES, /* the field is not a number */
};

enum field_kind {
	FIELD_UNSIGNED,
	FIELD_WIDE, /* unsigned, with 64 bits */
	FIELD_SIGNED,
	FIELD_STRING,
	FIELD_UNKNOWN
};

/* The waits of which a run sees only a part, and so knows only the least length. */
enum cut {
	CUT_BEGAN_BEFORE,
	CUT_UNFINISHED,
	NR_CUTS
};

/* A filter that ends in "KEY > " and this makes the key's bucket 2^64, whatever the kernel says. */
#define TOP_OF_LOG2 "0x8000000000000000"

struct bucket {
	const char *group; /* the values of the other keys; "" if there are none */
	const char *name; /* "" unless the scale is SCALE_NAMES */
	s128 low, high; /* both are in the bucket */
	u64 count;
	u64 sum;
	u64 cut_count[NR_CUTS];
	u64 cut_ns[NR_CUTS];
	bool peak;
};

static inline bool bucket_is_empty(const struct bucket *bucket)
{
	return !bucket->count && !bucket->cut_count[0] && !bucket->cut_count[1];
}

struct histogram {
	const char *field;
	const char *by; /* the other keys' names, or NULL */
	const char *summed; /* the field that a bucket's sum is of, or NULL */
	enum scale scale;
	GArray *buckets; /* as buckets_merge() leaves them */
	u64 dropped;
	u64 missed; /* intervals that the module could not time */
	bool has_cuts; /* they were looked for */
	bool unfiltered; /* the filter could not be applied to the unfinished waits */
};

/*
 * Cuts up @text. The key named @field is the one to draw; by default the last that has buckets, or
 * else the last. @kind matters as older kernels print every number as unsigned.
 */
struct histogram *histogram_parse(char *text, const char *field, enum field_kind kind);

/*
 * What @now has gained over @before, an earlier reading; with @whole_run, only in unfinished waits,
 * which each reading counts again.
 */
struct histogram *histogram_since(const struct histogram *now, const struct histogram *before,
				  bool whole_run);

void histogram_free(struct histogram *histogram);

/* Sorts @buckets by group and then by value, and adds up those that are the same in both. */
void buckets_merge(GArray *buckets);

/* "us", "ns", "bytes" or NULL, going by the field's name. */
const char *field_unit(const char *field);

/* distribution.c: what a histogram's buckets say: count, mean, percentiles and peaks, for each group. */
#define NR_PERCENTILES 4

enum order {
	ORDER_DEFAULT, /* groups and names by count, numbers by value */
	ORDER_COUNT,
	ORDER_KEY,
};

struct percentile {
	const char *name;
	s128 low, high;
};

struct distribution {
	const char *group;
	GArray *rows; /* of struct bucket, with empty ones for the gaps when in order of value */
	u64 count;
	u64 tallest;
	u64 cut_count[NR_CUTS]; /* these are in none of the other figures */
	u64 cut_ns[NR_CUTS];
	double total; /* of the values, in the field's unit; NAN if the buckets don't tell */
	int nr_peaks; /* 0, or 2 and more */
	int nr_percentiles; /* 0 if there are no numbers to rank */
	struct percentile percentiles[NR_PERCENTILES];
};

struct distributions {
	const struct histogram *histogram;
	struct distribution all;
	GArray *groups; /* of struct distribution; empty unless the histogram is split */
};

struct distributions *distributions_new(const struct histogram *histogram, enum order order);
void distributions_free(struct distributions *distributions);

/* view.c: a histogram as bars, as JSON or as a picture. */
struct histogram_view {
	const struct distributions *distributions;
	const char *name; /* of the preset or event */
	const char *title;
	u64 unreturned; /* calls of user code that were not seen to end */
};

void histogram_print(const struct histogram_view *view);
void histogram_print_json(const struct histogram_view *view);
void histogram_write_svg(const struct histogram_view *view, FILE *stream);

/* What the bars and the picture share. */

/* The @i'th distribution to draw, or NULL: the groups if there are any, or else the whole. */
const struct distribution *histogram_panel(const struct distributions *distributions, guint i);

/* "1,025 to 2,048 us", to be freed. */
char *histogram_range(const struct histogram *histogram, s128 low, s128 high);

/* "peak, 2 unfinished", or ""; to be freed. */
char *histogram_remarks(const struct bucket *row);

#define UNRETURNED_WORDS \
	" more began, but were still under way or left by an exception, longjmp or tail call"

/* The lines below the bars, for g_strfreev(). */
char **histogram_summary(const struct histogram *histogram, const struct distribution *panel);

#endif
