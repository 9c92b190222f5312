/* SPDX-License-Identifier: GPL-2.0 */
/* The entries of a hist trigger, read from the text of its "hist" file. */
#ifndef KSTALL_HIST_HISTOGRAM_H
#define KSTALL_HIST_HISTOGRAM_H

#include "util/base.h"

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
	bool has_cuts; /* they were looked for */
	bool unfiltered; /* the filter could not be applied to the unfinished waits */
	GStringChunk *strings;
};

/*
 * Cuts up @text. The key named @field is the one to draw; by default the last that has buckets, or
 * else the last. @kind matters as older kernels print every number as unsigned.
 */
struct histogram *histogram_parse(char *text, const char *field, enum field_kind kind,
				  GError **error);

/*
 * What @now has gained over @before, an earlier reading; with @whole_run, only in unfinished waits,
 * which each reading counts again. It uses the strings of @now.
 */
struct histogram *histogram_since(const struct histogram *now, const struct histogram *before,
				  bool whole_run);

void histogram_free(struct histogram *histogram);

/* Sorts @buckets by group and then by value, and adds up those that are the same in both. */
void buckets_merge(GArray *buckets);

/* "us", "ns", "bytes" or NULL, going by the field's name. */
const char *field_unit(const char *field);

#endif
