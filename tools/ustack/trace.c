// SPDX-License-Identifier: GPL-2.0
#include "ustack/ustack.h"

/* In all traces together. Past that, a new one keeps only its leaf. */
#define MAX_SPOTS 4000000

static guint hash_trace(const void *pointer)
{
	const struct trace *trace = pointer;
	guint hash = trace->whole;

	for (guint i = 0; i < trace->depth; i++)
		hash = hash * 65599 + (guint)trace->spots[i].offset;
	return hash;
}

static gboolean same_trace(const void *a, const void *b)
{
	const struct trace *left = a, *right = b;

	return left->depth == right->depth && left->whole == right->whole &&
	       !memcmp(left->spots, right->spots, left->depth * sizeof(struct spot));
}

const struct trace *trace_intern(const struct spot *spots, guint depth, bool whole)
{
	static GHashTable *all;
	static u64 nr_spots;
	struct trace *trace = g_malloc(sizeof(*trace) + depth * sizeof(*spots));
	const struct trace *known;

	if (!all)
		all = g_hash_table_new(hash_trace, same_trace);
	trace->depth = depth;
	trace->whole = whole;
	memcpy(trace->spots, spots, depth * sizeof(*spots));
	known = g_hash_table_lookup(all, trace);
	if (known) {
		g_free(trace);
		return known;
	}
	if (depth > 1 && nr_spots + depth > MAX_SPOTS) {
		g_free(trace);
		return trace_intern(spots, 1, false);
	}
	nr_spots += depth;
	g_hash_table_add(all, trace);
	return trace;
}
