// SPDX-License-Identifier: GPL-2.0
/* The threads view: each thread's buckets, the most stalled thread first. */
#include "render/views.h"

static int more_stalled_first(const void *a, const void *b)
{
	return larger_first((*(struct thread *const *)a)->stalled_ns,
			    (*(struct thread *const *)b)->stalled_ns);
}

static GPtrArray *rank_threads(const struct recording *recording)
{
	GPtrArray *threads = arena_list();

	for_each_row(struct thread, thread, recording->threads)
		g_ptr_array_add(threads, thread);
	g_ptr_array_sort(threads, more_stalled_first);
	return threads;
}

static void add_duration(struct table *table, u64 ns)
{
	table_add(table, "%s", ns ? format_duration(ns).text : "-");
}

/* It has a column for each bucket that any thread was in. */
void threads_print(const struct recording *recording, const struct view_options *options)
{
	GString *alignment = arena_string("rrrrl"), *heading = arena_string("");
	GPtrArray *threads = rank_threads(recording);
	bool used[KST_NR_BUCKETS] = {};
	struct table *table;

	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++) {
		for_each_entry(const struct thread, thread, threads)
			used[bucket] |= thread->bucket_ns[bucket] > 0;
		if (used[bucket]) {
			g_string_prepend_c(alignment, 'r');
			say(heading, "%s\t", kst_bucket_name(bucket));
		}
	}
	table = table_new(alignment->str);
	table_add(table, "pid\ttgid\ttotal\tstalled\t%scomm", heading->str);
	for_each_entry(const struct thread, thread, threads) {
		table_add(table, "%llu\t%llu", thread->pid, thread->tgid);
		add_duration(table, thread->total_ns);
		add_duration(table, thread->stalled_ns);
		for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
			if (used[bucket])
				add_duration(table, thread->bucket_ns[bucket]);
		if (thread->nr_threads > 1)
			table_add(table, "%s (%s threads)", thread->comm,
				  format_count(thread->nr_threads).text);
		else
			table_add(table, "%s%s", thread->comm, thread->exited ? " (exited)" : "");
	}
	table_print(table, 0);
}

void threads_print_json(const struct recording *recording, const struct view_options *options)
{
	json_each_entry("threads", const struct thread, thread, rank_threads(recording)) {
		json_keys(KEY("pid", thread->pid), KEY("tgid", thread->tgid),
			  KEY("comm", thread->comm), KEY("threads", thread->nr_threads),
			  KEY("exited", (bool)thread->exited), KEY("total_ns", thread->total_ns),
			  KEY("stalled_ns", thread->stalled_ns));
		json_buckets(thread->bucket_ns);
	}
}
