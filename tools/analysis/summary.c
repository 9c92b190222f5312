// SPDX-License-Identifier: GPL-2.0
#include "analysis/stacks.h"
#include "analysis/why.h"

/* A bucket, or above those a cause. */
#define NR_KINDS (KST_NR_BUCKETS + KST_NR_CAUSES)

static int kind_of(const struct summary *summary, enum kst_bucket bucket, enum kst_cause cause)
{
	return summary->by_cause && cause_says_more(cause) ? KST_NR_BUCKETS + cause : bucket;
}

static u64 time_in(const struct summary *summary, const struct portion *portion,
		   enum kst_class klass)
{
	if (summary->by_cause || klass < KST_WAITING)
		return portion_ns(portion, klass);
	return klass == KST_IDLING ? portion_ns(portion, klass) + portion_ns(portion, KST_WAITING) :
				     0;
}

static struct share *add_share(struct groups *shares, const char *name, u64 ns, u64 count)
{
	struct share *share = groups_add(shares, sizeof(*share), name, ns);

	share->count += count;
	return share;
}

static void add_threads(const struct summary *summary, struct item *item, enum kst_class klass,
			int kind)
{
	struct groups shares = {}, objects = {};
	const struct thread *last = NULL;

	for_each_portion(portion, summary->recording) {
		const struct thread *thread = portion.thread;
		u64 ns = time_in(summary, &portion, klass);
		struct share *share;

		if (!ns || kind_of(summary, portion.bucket, portion.cause.id) != kind)
			continue;
		share = add_share(&shares, thread->comm, ns,
				  thread == last ? 0 : thread->nr_threads);
		share->pid = share->count == 1 ? thread->pid : 0;
		last = thread;
		if (kind < KST_NR_BUCKETS)
			continue;
		item->nr_waits += portion.waits.count;
		item->counted_ns += portion.total_ns;
		if (portion.cause.object)
			add_share(&objects, portion.cause.object, ns, portion.waits.count);
	}
	item->threads = groups_rank(&shares);
	item->objects = groups_rank(&objects);
	/* With many threads, an index for each bucket would outweigh the recording. */
	if (shares.by_name)
		g_hash_table_remove_all(shares.by_name);
}

static void add_stacks(const struct summary *summary, struct item *item, enum kst_class klass,
		       int kind)
{
	g_autoptr(GHashTable) outlines = g_hash_table_new(NULL, NULL); /* by stack */
	struct groups stacks = {}, callers = {};

	for_each_row(const struct wait, wait, summary->recording->waits) {
		enum kst_class own = kst_class_of(wait->cause.id, wait->reason);
		const char *outline, *parts[STACK_PARTS + 1];
		g_autofree char *caller = NULL;
		struct share *share;

		if (kind_of(summary, wait->reason, wait->cause.id) != kind ||
		    MIN(own, KST_WAITING) != MIN(klass, KST_WAITING))
			continue;
		outline = g_hash_table_lookup(outlines, wait->stack) ?:
				  stack_outline(wait->stack->frames, wait->reason == KST_PREEMPTED);
		g_hash_table_insert(outlines, (void *)wait->stack, (void *)outline);
		share = add_share(&stacks, outline, wait->total_ns, wait->count);
		if (!share->example || wait->total_ns > share->example->total_ns)
			share->example = wait;
		if (kind < KST_NR_BUCKETS) {
			item->nr_waits += wait->count;
			item->counted_ns += wait->count ? wait->total_ns : 0;
		}
		if (stack_parts(parts, wait->user, 0, NULL) == parts)
			continue;
		caller = g_strjoinv(";", (char **)parts);
		add_share(&callers, caller, wait->total_ns, wait->count);
	}
	item->stacks = groups_rank(&stacks);
	item->callers = groups_rank(&callers);
}

struct summary rank_items(const struct recording *recording, bool by_cause)
{
	struct summary summary = { .recording = recording, .by_cause = by_cause };

	for (int klass = 0; klass < KST_NR_CLASSES; klass++) {
		struct item items[NR_KINDS] = {};

		for_each_portion(portion, recording) {
			struct item *item =
				&items[kind_of(&summary, portion.bucket, portion.cause.id)];
			u64 ns = time_in(&summary, &portion, klass);

			if (ns && (!item->ns || ns > time_in(&summary, &item->largest, klass)))
				item->largest = portion;
			item->ns += ns;
			summary.ns[klass] += ns;
		}
		summary.items[klass] = arena_array(sizeof(struct item));
		for (int kind = 0; kind < NR_KINDS; kind++) {
			items[kind].is_cause = kind >= KST_NR_BUCKETS;
			g_array_append_vals(summary.items[klass], &items[kind], !!items[kind].ns);
		}
		rank_rows(summary.items[klass], offsetof(struct item, ns));
	}
	return summary;
}

struct summary summarise(const struct recording *recording, bool by_cause)
{
	struct summary summary = rank_items(recording, by_cause);

	for_each_row(const struct thread, thread, recording->threads)
		summary.nr_threads += thread->nr_threads;
	for (int klass = 0; klass < KST_NR_CLASSES; klass++) {
		for_each_row(struct item, item, summary.items[klass]) {
			int kind = kind_of(&summary, item->largest.bucket, item->largest.cause.id);

			add_threads(&summary, item, klass, kind);
			if (!by_cause || klass == KST_STALLED)
				add_stacks(&summary, item, klass, kind);
		}
	}
	return summary;
}
