// SPDX-License-Identifier: GPL-2.0
/* The longest stalls, each with its cause. */
#include "base/clock.h"
#include "core/worst.h"
#include "view.h"

static int list_worst(struct kst_view *view, struct kst_list *lines)
{
	int err = kst_list_copy(lines, &view->worst);

	kst_list_rank(lines, offsetof(struct kst_stall, ns));
	lines->count = min_t(size_t, lines->count, KST_WORST_SHOWN);
	return err;
}

static void show_cause(struct seq_file *out, struct kst_view *view, const struct kst_stall *stall)
{
	seq_printf(out, " %u %u %s %u", stall->who.pid, stall->tgid, kst_bucket_name(stall->reason),
		   stall->unfinished);
	kst_show_party(out, kst_party(&stall->waker));
	kst_show_party(out, kst_party(&stall->holder));
	seq_printf(out, " %s %s %s ", kst_bucket_name(stall->holder_state),
		   stall->lock_label ? kst_view_label(view, stall->lock_label) : "-",
		   kst_name_field(stall->who.comm).text);
}

static void show_us(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_stall *stall = item;

	seq_printf(out, "%llu %llu", kst_to_us(stall->ns), kst_to_us(stall->start));
	show_cause(out, view, stall);
	kst_show_stack(out, view, stall->stack, KST_ROOT_FIRST);
}

static void show_ns(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_stall *stall = item;

	seq_printf(out, "%llu %llu", stall->ns, stall->start);
	show_cause(out, view, stall);
	seq_printf(out, "%u ", stall->stack);
	kst_show_what(out, view, stall->reason, stall->what);
}

const struct kst_section kst_worst_table = {
	.name = "worst",
	.needs = KST_VIEW_ROWS | KST_VIEW_WORST,
	.columns = " us start_us" KST_STALL_COLUMNS(KST_COLUMN_NAME) " stack",
	.list = list_worst,
	.show = show_us,
};

const struct kst_section kst_worst_section = {
	.name = "worst",
	.needs = KST_VIEW_ROWS | KST_VIEW_WORST,
	.columns = KST_WORST_COLUMNS(KST_COLUMN_NAME),
	.list = list_worst,
	.show = show_ns,
};
