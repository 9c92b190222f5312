// SPDX-License-Identifier: GPL-2.0
/* Futex waits by address and waker. */
#include "base/clock.h"
#include "view.h"

struct line {
	u64 tgid;
	u64 addr;
	struct kst_party waker;
	u64 ns;
	u64 count;
	u64 max_ns;
	u64 row; /* the process's last, for its name */
};

#define LINE_SHAPE ((struct kst_shape){ .keys = 5, .sums = 2, .maxima = 2 })

static int list_futexes(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_list *waits = &view->entries[KST_FUTEXES];
	const struct kst_futex_entry *wait;

	if (kst_list_init(lines, sizeof(struct line), waits->count))
		return -ENOMEM;
	kst_list_for_each(wait, waits) {
		u32 row = kst_place_row(wait->place);

		*(struct line *)kst_list_add(lines) = (struct line){
			/* Folded rows have no process, and are kept apart above the ids. */
			.tgid = view->rows[row].tgid ?: (u64)row << 32,
			.addr = wait->addr,
			.waker = wait->waker,
			.ns = wait->ns,
			.count = wait->count,
			.max_ns = wait->max_ns,
			.row = row,
		};
	}
	kst_list_merge(lines, LINE_SHAPE);
	kst_list_rank(lines, offsetof(struct line, ns));
	return 0;
}

static void show_futex(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct line *line = item;

	seq_printf(out, "%llu %llu %llu %u 0x%llx", line->count, kst_to_us(line->ns),
		   kst_to_us(line->max_ns), (u32)line->tgid, line->addr);
	kst_show_party(out, line->waker);
	seq_printf(out, " %s", view->rows[line->row].comm.text);
}

const struct kst_section kst_futexes_table = {
	.name = "futexes",
	.needs = KST_VIEW_ROWS | BIT(KST_FUTEXES),
	.columns = " count total_us max_us tgid addr waker_pid waker_comm comm",
	.list = list_futexes,
	.show = show_futex,
};

static void show_entry(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_futex_entry *wait = item;

	seq_printf(out, "%u 0x%llx", kst_place_row(wait->place), wait->addr);
	kst_show_party(out, wait->waker);
	seq_printf(out, " %llu %llu %llu", wait->count, wait->ns, wait->max_ns);
}

const struct kst_section kst_futexes_section = {
	.name = "futexes",
	.needs = KST_VIEW_ROWS | BIT(KST_FUTEXES),
	.columns = KST_FUTEX_COLUMNS(KST_COLUMN_NAME),
	.show = show_entry,
};
