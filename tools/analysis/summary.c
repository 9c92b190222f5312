// SPDX-License-Identifier: GPL-2.0
#include "analysis/stacks.h"
#include "analysis/why.h"

/* A thread whose futex waits last this long on average is parked, and not held up. */
#define IDLE_FUTEX_MS 100

enum activity activity_of(const struct thread *thread, enum kst_bucket bucket)
{
	u64 nr_waits = thread->nr_futex_waits;

	if (bucket == KST_FUTEX && nr_waits &&
	    thread->bucket_ns[bucket] / nr_waits < IDLE_FUTEX_MS * NSEC_PER_MSEC)
		return ACTIVITY_STALLED;
	if (bucket == KST_FUTEX || bucket == KST_SLEEP)
		return ACTIVITY_IDLE;
	return bucket == KST_CPU ? ACTIVITY_RUNNING : ACTIVITY_STALLED;
}

static struct share *add_share(struct groups *shares, const char *name, u64 ns, u64 count)
{
	struct share *share = groups_add(shares, sizeof(*share), name, ns);

	share->count += count;
	return share;
}

static void add_threads(struct item *item, enum activity activity, const GArray *threads)
{
	struct groups shares = {};

	for_each_row(const struct thread, thread, threads) {
		u64 ns = thread->bucket_ns[item->bucket];
		struct share *share;

		if (!ns || activity_of(thread, item->bucket) != activity)
			continue;
		share = add_share(&shares, thread->comm, ns, thread->nr_threads);
		share->pid = share->count == 1 ? thread->pid : 0;
		item->ns += ns;
	}
	item->threads = groups_rank(&shares);
	/* With many threads, an index for each bucket would outweigh the recording. */
	if (shares.by_name)
		g_hash_table_remove_all(shares.by_name);
}

static void add_stacks(struct item *item, enum activity activity, const GArray *waits)
{
	g_autoptr(GHashTable) outlines = g_hash_table_new(NULL, NULL); /* by stack */
	struct groups stacks = {}, callers = {};

	for_each_row(const struct wait, wait, waits) {
		const char *outline, *parts[STACK_PARTS + 1];
		g_autofree char *caller = NULL;
		struct share *share;

		if (wait->reason != item->bucket ||
		    activity_of(wait->thread, wait->reason) != activity)
			continue;
		outline = g_hash_table_lookup(outlines, wait->stack) ?:
				  stack_outline(wait->stack->frames, wait->reason == KST_PREEMPTED);
		g_hash_table_insert(outlines, (void *)wait->stack, (void *)outline);
		share = add_share(&stacks, outline, wait->total_ns, wait->count);
		if (!share->example || wait->total_ns > share->example->total_ns)
			share->example = wait;
		item->nr_waits += wait->count;
		item->counted_ns += wait->count ? wait->total_ns : 0;
		if (stack_parts(parts, wait->user, 0, NULL) == parts)
			continue;
		caller = g_strjoinv(";", (char **)parts);
		add_share(&callers, caller, wait->total_ns, wait->count);
	}
	item->stacks = groups_rank(&stacks);
	item->callers = groups_rank(&callers);
}

struct summary summarise(const struct recording *recording)
{
	struct summary summary = { .recording = recording };

	for_each_row(const struct thread, thread, recording->threads)
		summary.nr_threads += thread->nr_threads;
	for (int activity = 0; activity < NR_ACTIVITIES; activity++) {
		summary.items[activity] = arena_array(sizeof(struct item));
		for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++) {
			struct item item = { .bucket = bucket };

			add_threads(&item, activity, recording->threads);
			if (!item.ns)
				continue;
			add_stacks(&item, activity, recording->waits);
			summary.ns[activity] += item.ns;
			g_array_append_val(summary.items[activity], item);
		}
		rank_rows(summary.items[activity], offsetof(struct item, ns));
	}
	return summary;
}
