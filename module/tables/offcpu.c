// SPDX-License-Identifier: GPL-2.0
/* Off-CPU time by stack: folded by thread name for people, and by row in the snapshot. */
#include "folded.h"

void kst_show_place(struct seq_file *out, u64 place)
{
	seq_printf(out, "%u %u %s", kst_place_row(place), kst_place_stack(place),
		   kst_bucket_name(kst_place_bucket(place)));
}

static int list_folded(struct kst_view *view, struct kst_list *lines)
{
	if (kst_list_init(lines, sizeof(struct kst_line), view->entries[KST_WAITS].count))
		return -ENOMEM;
	kst_lines_add_waits(lines, view);
	kst_lines_merge(lines);
	kst_list_rank_time(lines, offsetof(struct kst_line, weight));
	return 0;
}

const struct kst_section kst_offcpu_table = {
	.name = "offcpu",
	.needs = KST_VIEW_ROWS | BIT(KST_WAITS),
	.list = list_folded,
	.show = kst_show_line_us,
};

static void show_entry(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_wait_entry *wait = item;

	kst_show_place(out, wait->place);
	seq_printf(out, " %llu %llu %u %s ", wait->count, wait->ns, kst_place_user(wait->place),
		   kst_view_name(view, wait->place, wait->detail)->text);
	kst_show_what(out, view, kst_place_bucket(wait->place), kst_detail_why(wait->detail));
}

const struct kst_section kst_waits_section = {
	.name = "waits",
	.needs = KST_VIEW_ROWS | BIT(KST_WAITS),
	.columns = KST_WAIT_COLUMNS(KST_COLUMN_NAME),
	.show = show_entry,
};
