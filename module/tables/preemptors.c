// SPDX-License-Identifier: GPL-2.0
/* Who had the CPU while each thread waited for it. */
#include "base/clock.h"
#include "view.h"

static int list_preemptors(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_list *entries = &view->entries[KST_PREEMPTORS];
	size_t next = 0;

	if (!entries->item_size)
		return -ENODATA;
	if (kst_list_init(lines, entries->item_size, entries->count + view->nr_rows))
		return -ENOMEM;

	/* The entries are in the order of their rows. What they leave of a row is unknown. */
	for (u32 row = 0; row < view->nr_rows; row++) {
		struct kst_preemptor_entry rest = {
			.place = kst_place(row, KST_RUNQ, 0),
			.by.comm.text = "[unknown]",
			.ns = view->rows[row].ns[KST_RUNQ] + view->rows[row].ns[KST_PREEMPTED],
		};

		kst_relax(row);
		for (; next < entries->count; next++) {
			const struct kst_preemptor_entry *entry = kst_list_item(entries, next);

			if (entry->place != rest.place)
				break;
			*(struct kst_preemptor_entry *)kst_list_add(lines) = *entry;
			rest.ns -= min(rest.ns, entry->ns);
		}
		if (rest.ns)
			*(struct kst_preemptor_entry *)kst_list_add(lines) = rest;
	}
	kst_list_rank_time(lines, offsetof(struct kst_preemptor_entry, ns));
	return 0;
}

static void show_preemptor(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_preemptor_entry *entry = item;
	const struct kst_view_row *row = kst_view_row(view, entry->place);

	seq_printf(out, "%llu %llu %u %s", kst_to_us(entry->ns), kst_to_us(entry->estimated_ns),
		   row->pid, row->comm.text);
	kst_show_party(out, entry->by);
}

const struct kst_section kst_preemptors_table = {
	.name = "preemptors",
	.needs = KST_VIEW_ROWS | BIT(KST_PREEMPTORS),
	.columns = " total_us estimated_us pid comm by_pid by_comm",
	.list = list_preemptors,
	.show = show_preemptor,
};

static void show_entry(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_preemptor_entry *entry = item;

	seq_printf(out, "%u", kst_place_row(entry->place));
	kst_show_party(out, entry->by);
	seq_printf(out, " %llu %llu", entry->ns, entry->estimated_ns);
}

const struct kst_section kst_preemptors_section = {
	.name = "preemptors",
	.needs = KST_VIEW_ROWS | BIT(KST_PREEMPTORS),
	.columns = KST_PREEMPTOR_COLUMNS(KST_COLUMN_NAME),
	.show = show_entry,
};
