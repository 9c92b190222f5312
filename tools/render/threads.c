// SPDX-License-Identifier: GPL-2.0
/* The threads view: each thread's buckets, the most stalled thread first. */
#include <string.h>

#include "analysis/gaps.h"
#include "analysis/summary.h"
#include "util/json.h"
#include "util/table.h"
#include "util/units.h"
#include "render/views.h"

static u64 stalled_ns(const struct thread *thread)
{
	u64 ns = 0;

	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
		if (activity_of(thread, bucket) == ACTIVITY_STALLED)
			ns += thread->bucket_ns[bucket];
	return ns;
}

static int more_stalled_first(const void *a, const void *b)
{
	return larger_first(stalled_ns(a), stalled_ns(b));
}

static GArray *rank_threads(const struct recording *recording)
{
	GArray *threads = g_array_copy(recording->threads);

	g_array_sort(threads, more_stalled_first);
	return threads;
}

static void add_duration(struct table *table, u64 ns)
{
	table_add(table, ns ? format_duration(ns).text : "-");
}

static void add_row(struct table *table, const struct thread *thread, const bool *used)
{
	table_addf(table, "%llu", thread->pid);
	table_addf(table, "%llu", thread->tgid);
	add_duration(table, thread->total_ns);
	add_duration(table, stalled_ns(thread));
	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
		if (used[bucket])
			add_duration(table, thread->bucket_ns[bucket]);

	if (thread->nr_threads > 1)
		table_addf(table, "%s (%s threads)", thread->comm,
			   format_count(thread->nr_threads).text);
	else
		table_addf(table, "%s%s", thread->comm, thread->exited ? " (exited)" : "");
}

/* Marks the buckets that any thread was in, and starts a table with a column for each. */
static struct table *start_table(const GArray *threads, bool *used)
{
	GString *alignment = g_string_new("rrrrl");
	const struct thread *thread;
	struct table *table;

	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++) {
		for_each_row(thread, threads)
			used[bucket] |= thread->bucket_ns[bucket] > 0;
		if (used[bucket])
			g_string_prepend_c(alignment, 'r');
	}
	table = table_new(alignment->str);
	g_string_free(alignment, true);

	table_add_all(table, "pid", "tgid", "total", "stalled");
	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
		if (used[bucket])
			table_add(table, kst_bucket_name(bucket));
	table_add(table, "comm");
	return table;
}

void threads_print(const struct recording *recording)
{
	GArray *threads = rank_threads(recording);
	bool used[KST_NR_BUCKETS] = {};
	struct table *table = start_table(threads, used);
	const struct thread *thread;

	for_each_row(thread, threads)
		add_row(table, thread, used);
	table_print(table, 0);
	g_array_unref(threads);
	note_losses(recording->status);
}

static void add_object(struct json_object *object, const struct thread *thread)
{
	json_set_u64(object, "pid", thread->pid);
	json_set_u64(object, "tgid", thread->tgid);
	json_set_string(object, "comm", thread->comm);
	json_set_u64(object, "threads", thread->nr_threads);
	json_set_bool(object, "exited", thread->exited);
	json_set_u64(object, "total_ns", thread->total_ns);
	json_set_u64(object, "stalled_ns", stalled_ns(thread));
	json_set_buckets(object, thread->bucket_ns);
}

void threads_print_json(const struct recording *recording)
{
	struct json_object *document = json_object_new_object();
	struct json_object *array = json_set_array(document, "threads");
	GArray *threads = rank_threads(recording);
	const struct thread *thread;

	for_each_row(thread, threads)
		add_object(json_append_object(array), thread);
	json_print(document);
	g_array_unref(threads);
	note_losses(recording->status);
}
