// SPDX-License-Identifier: GPL-2.0
/* The waits that were far longer than is usual, judged by all that the window has seen. */
#include "base/clock.h"
#include "view.h"

/* NULL if its thread has been folded, or its stack has given way. */
static const struct kst_wait_entry *sums_of(struct kst_view *view, const struct kst_stall *stall)
{
	if (kst_view_row(view, stall->key[0])->pid != stall->who.pid)
		return NULL;
	return kst_list_find(&view->entries[KST_WAITS], stall->key, ARRAY_SIZE(stall->key));
}

/* The mean of the waits at its place that are no outliers. */
static u64 usual_ns(const struct kst_list *lines, const struct kst_wait_entry *sums)
{
	u64 ns = sums->ns, count = sums->count;
	const struct kst_stall *other;

	kst_list_for_each(other, lines) {
		if (other->key[0] == sums->place && other->key[1] == sums->detail && count > 1) {
			ns -= min(ns, other->ns);
			count--;
		}
	}
	return ns / count;
}

static int list_outliers(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_wait_entry *sums;
	struct kst_stall *stall;

	if (!view->outliers.items)
		return -ENODATA;
	if (kst_list_init(lines, sizeof(*stall), view->outliers.count))
		return -ENOMEM;
	kst_list_for_each(stall, &view->outliers) {
		sums = sums_of(view, stall);
		if (sums ? kst_is_outlier(stall->ns, sums->ns, sums->count) : stall->usual_ns)
			*(struct kst_stall *)kst_list_add(lines) = *stall;
	}
	kst_list_for_each(stall, lines) {
		sums = sums_of(view, stall);
		if (sums)
			stall->usual_ns = usual_ns(lines, sums);
	}
	kst_list_rank(lines, offsetof(struct kst_stall, ns));
	lines->count = min_t(size_t, lines->count, KST_WORST_SHOWN);
	return 0;
}

static void show_wait(struct seq_file *out, struct kst_view *view, const struct kst_stall *stall)
{
	seq_printf(out, " %u %u %s ", stall->who.pid, stall->tgid, kst_bucket_name(stall->reason));
	kst_show_what(out, view, stall->reason, stall->what);
	seq_printf(out, " %u %s ", stall->unfinished, kst_name_field(stall->who.comm).text);
}

static void show_us(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_stall *stall = item;

	seq_printf(out, "%llu %llu %llu", kst_to_us(stall->ns), kst_to_us(stall->usual_ns),
		   kst_to_us(stall->start));
	show_wait(out, view, stall);
	kst_show_stack(out, view, stall->stack, KST_ROOT_FIRST);
}

static void show_ns(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_stall *stall = item;

	seq_printf(out, "%llu %llu %llu", stall->ns, stall->usual_ns, stall->start);
	show_wait(out, view, stall);
	seq_printf(out, "%u", stall->stack);
}

const struct kst_section kst_outliers_table = {
	.name = "outliers",
	.needs = KST_VIEW_ROWS | KST_VIEW_OUTLIERS | BIT(KST_WAITS),
	.columns = " us usual_us start_us pid tgid reason cause object unfinished comm stack",
	.list = list_outliers,
	.show = show_us,
};

const struct kst_section kst_outliers_section = {
	.name = "outliers",
	.needs = KST_VIEW_ROWS | KST_VIEW_OUTLIERS | BIT(KST_WAITS),
	.columns = KST_OUTLIER_COLUMNS(KST_COLUMN_NAME),
	.list = list_outliers,
	.show = show_ns,
};
