// SPDX-License-Identifier: GPL-2.0
#include "analysis/summary.h"

#include <string.h>

#include "analysis/outline.h"
#include "recording/names.h"

enum activity activity_of(const struct thread *thread, enum kst_bucket bucket)
{
	u64 nr_waits = thread->nr_waits[bucket];

	switch (bucket) {
	case KST_CPU:
		return ACTIVITY_RUNNING;
	case KST_SLEEP:
		return ACTIVITY_IDLE;
	case KST_FUTEX:
		if (!nr_waits ||
		    thread->bucket_ns[bucket] / nr_waits >= IDLE_FUTEX_MS * NSEC_PER_MSEC)
			return ACTIVITY_IDLE;
		return ACTIVITY_STALLED;
	default:
		return ACTIVITY_STALLED;
	}
}

static struct share *share_for(GHashTable *by_name, GPtrArray *shares, const char *name)
{
	struct share *share = g_hash_table_lookup(by_name, name);

	if (!share) {
		share = g_new0(struct share, 1);
		share->name = name;
		g_hash_table_insert(by_name, (void *)name, share);
		g_ptr_array_add(shares, share);
	}
	return share;
}

static int larger_share_first(const void *a, const void *b)
{
	const struct share *left = *(void *const *)a, *right = *(void *const *)b;

	return larger_first(left->ns, right->ns) ?: strcmp(left->name, right->name);
}

static void add_threads(struct item *item, const struct recording *recording)
{
	GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
	const struct thread *thread;

	for_each_row(thread, recording->threads) {
		u64 ns = thread->bucket_ns[item->bucket];
		struct share *share;

		if (!ns || activity_of(thread, item->bucket) != item->activity)
			continue;
		share = share_for(by_name, item->threads, thread->comm);
		share->ns += ns;
		share->count += thread->nr_threads;
		share->pid = share->count == 1 ? thread->pid : 0;
		item->ns += ns;
	}
	g_hash_table_unref(by_name);
	g_ptr_array_sort(item->threads, larger_share_first);
}

static const char *outline_of(struct summary *summary, const struct wait *wait)
{
	const struct stack *first = (void *)summary->recording->stacks->data;
	bool preempted = wait->reason == KST_PREEMPTED;
	char **outline = &summary->outlines[2 * (wait->stack - first) + preempted];

	if (!*outline)
		*outline = stack_outline(wait->stack->frames, preempted);
	return *outline;
}

static void add_stacks(struct item *item, struct summary *summary)
{
	GHashTable *by_outline = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) by_caller = g_hash_table_new(g_str_hash, g_str_equal);
	const struct wait *wait;

	for_each_row(wait, summary->recording->waits) {
		struct share *share;

		if (wait->reason != item->bucket ||
		    activity_of(wait->thread, wait->reason) != item->activity)
			continue;
		share = share_for(by_outline, item->stacks, outline_of(summary, wait));
		share->ns += wait->total_ns;
		share->count += wait->count;
		if (!share->example || wait->total_ns > share->example->total_ns)
			share->example = wait;
		item->nr_waits += wait->count;
		item->counted_ns += wait->count ? wait->total_ns : 0;
		if (!wait->user)
			continue;
		share = share_for(by_caller, item->callers,
				  user_stack_text(summary->recording, wait->user));
		share->ns += wait->total_ns;
		share->count += wait->count;
	}
	g_hash_table_unref(by_outline);
	g_ptr_array_sort(item->stacks, larger_share_first);
	g_ptr_array_sort(item->callers, larger_share_first);
}

static void free_item(void *pointer)
{
	struct item *item = pointer;

	g_ptr_array_unref(item->threads);
	g_ptr_array_unref(item->stacks);
	g_ptr_array_unref(item->callers);
	g_free(item);
}

static void add_item(struct summary *summary, enum activity activity, enum kst_bucket bucket)
{
	struct item *item = g_new0(struct item, 1);

	item->bucket = bucket;
	item->activity = activity;
	item->threads = g_ptr_array_new_with_free_func(g_free);
	item->stacks = g_ptr_array_new_with_free_func(g_free);
	item->callers = g_ptr_array_new_with_free_func(g_free);
	add_threads(item, summary->recording);
	if (!item->ns) {
		free_item(item);
		return;
	}
	add_stacks(item, summary);
	summary->ns[activity] += item->ns;
	g_ptr_array_add(summary->items[activity], item);
}

static int larger_item_first(const void *a, const void *b)
{
	const struct item *left = *(void *const *)a, *right = *(void *const *)b;

	return larger_first(left->ns, right->ns);
}

struct summary *summary_new(const struct recording *recording)
{
	struct summary *summary = g_new0(struct summary, 1);
	const struct thread *thread;

	summary->recording = recording;
	summary->outlines = g_new0(char *, 2 * recording->stacks->len);
	for_each_row(thread, recording->threads)
		summary->nr_threads += thread->nr_threads;

	for (int activity = 0; activity < NR_ACTIVITIES; activity++) {
		summary->items[activity] = g_ptr_array_new_with_free_func(free_item);
		for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
			add_item(summary, activity, bucket);
		g_ptr_array_sort(summary->items[activity], larger_item_first);
	}
	return summary;
}

void summary_free(struct summary *summary)
{
	for (int activity = 0; activity < NR_ACTIVITIES; activity++)
		g_ptr_array_unref(summary->items[activity]);
	for (guint i = 0; i < 2 * summary->recording->stacks->len; i++)
		g_free(summary->outlines[i]);
	g_free(summary->outlines);
	g_free(summary);
}
