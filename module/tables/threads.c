// SPDX-License-Identifier: GPL-2.0
/* The ledger itself: a line for each thread. */
#include "base/clock.h"
#include "view.h"

static int list_rows(struct kst_view *view, struct kst_list *lines)
{
	if (kst_list_init(lines, sizeof(u64), view->nr_rows))
		return -ENOMEM;
	for (u32 id = 0; id < view->nr_rows; id++)
		if (view->rows[id].total_ns)
			*(u64 *)kst_list_add(lines) = id;
	return 0;
}

/* Rounds the running sum, not each part, so that the parts still add up to the whole. */
void kst_show_parts_us(struct seq_file *out, const u64 *ns, unsigned int count)
{
	u64 sum = 0;

	for (unsigned int i = 0; i < count; sum += ns[i++])
		seq_put_decimal_ull(out, " ", kst_to_us(sum + ns[i]) - kst_to_us(sum));
}

void kst_show_parts_ns(struct seq_file *out, const u64 *ns, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		seq_put_decimal_ull(out, " ", ns[i]);
}

static void show_us(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_view_row *row = &view->rows[*(const u64 *)item];

	seq_printf(out, "%u %u %llu", row->pid, row->tgid, kst_to_us(row->total_ns));
	kst_show_parts_us(out, row->ns, KST_NR_BUCKETS);
	seq_printf(out, " %s", row->comm.text);
}

static void show_ns(struct seq_file *out, struct kst_view *view, const void *item)
{
	u64 id = *(const u64 *)item;
	const struct kst_view_row *row = &view->rows[id];

	seq_printf(out, "%llu %u %u %u %u %llu", id, row->pid, row->tgid, row->threads, row->exited,
		   row->total_ns);
	kst_show_parts_ns(out, row->ns, KST_NR_BUCKETS);
	seq_printf(out, " %s", row->comm.text);
}

const struct kst_section kst_threads_table = {
	.name = "threads",
	.needs = KST_VIEW_ROWS,
	.columns = " pid tgid total * comm",
	.list = list_rows,
	.show = show_us,
};

const struct kst_section kst_threads_section = {
	.name = "threads",
	.needs = KST_VIEW_ROWS,
	.columns = KST_THREAD_COLUMNS(KST_COLUMN_NAME),
	.list = list_rows,
	.show = show_ns,
};
