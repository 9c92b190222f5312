// SPDX-License-Identifier: GPL-2.0
/* The timeline's stretches, and the names of its threads. */
#include "view.h"

static int list_records(struct kst_view *view, struct kst_list *lines, size_t first, size_t end)
{
	if (!view->timeline.records)
		return -ENODATA;
	*lines = (struct kst_list){ view->timeline.records + first, sizeof(union kst_record),
				    end - first, .is_borrowed = true };
	return 0;
}

static int list_stretches(struct kst_view *view, struct kst_list *lines)
{
	return list_records(view, lines, 0, view->timeline.nr_stretches);
}

static int list_namings(struct kst_view *view, struct kst_list *lines)
{
	return list_records(view, lines, view->timeline.nr_stretches, view->timeline.count);
}

static void show_stretch(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_stretch *stretch = item;

	seq_put_decimal_ull(out, "", stretch->pid);
	seq_put_decimal_ull(out, " ", kst_from(stretch));
	seq_put_decimal_ull(out, " ", kst_length(stretch));
	seq_put_decimal_ull(out, " ", stretch->cpu);
	seq_printf(out, " %s ", kst_bucket_name(stretch->bucket));
	kst_show_what(out, view, stretch->bucket, stretch->what);
	seq_putc(out, ' ');
	seq_puts(out, kst_ending_name(stretch->ending));
	seq_put_decimal_ull(out, " ", stretch->by);
	seq_put_decimal_ull(out, " ", stretch->unfinished);
	seq_put_decimal_ull(out, " ", stretch->stack);
}

static void show_naming(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_naming *naming = item;

	seq_printf(out, "%u %u %llu %u %u %s", (u32)naming->pid, (u32)naming->tgid, (u64)naming->to,
		   (u32)naming->selected, (u32)naming->exited, kst_name_field(naming->comm).text);
}

const struct kst_section kst_timeline_section = {
	.name = "timeline",
	.needs = KST_VIEW_ROWS | KST_VIEW_TIMELINE,
	.columns = KST_STRETCH_COLUMNS(KST_COLUMN_NAME),
	.list = list_stretches,
	.show = show_stretch,
};

const struct kst_section kst_names_section = {
	.name = "names",
	.needs = KST_VIEW_ROWS | KST_VIEW_TIMELINE,
	.columns = KST_NAMING_COLUMNS(KST_COLUMN_NAME),
	.list = list_namings,
	.show = show_naming,
};
