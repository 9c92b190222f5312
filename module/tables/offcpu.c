// SPDX-License-Identifier: GPL-2.0
/* Off-CPU time by stack: folded by thread name for people, and by row in the snapshot. */
#include "view.h"

struct line {
	union kst_name comm;
	u64 text_hash;
	u64 reason;
	u64 ns;
	u64 stack; /* any of those that read the same */
};

#define LINE_SHAPE ((struct kst_shape){ .keys = 4, .sums = 1, .maxima = 1 })

static int list_folded(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_list *waits = &view->entries[KST_WAITS];
	const struct kst_wait_entry *wait;

	if (kst_list_init(lines, sizeof(struct line), waits->count))
		return -ENOMEM;
	kst_list_for_each(wait, waits)
	{
		u32 stack = kst_place_stack(wait->place);

		*(struct line *)kst_list_add(lines) = (struct line){
			.comm = kst_view_row(view, wait->place)->comm,
			.text_hash = kst_stack_text_hash(view->stacks, stack, view->buffer),
			.reason = kst_place_bucket(wait->place),
			.ns = wait->ns,
			.stack = stack,
		};
	}
	kst_list_merge(lines, LINE_SHAPE);
	kst_list_rank_time(lines, offsetof(struct line, ns));
	return 0;
}

static void show_folded(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct line *line = item;

	seq_printf(out, "%s;", line->comm.text);
	kst_show_stack(out, view, line->stack, KST_ROOT_FIRST);
	seq_printf(out, ";[%s] %llu", kst_bucket_name(line->reason), kst_to_us(line->ns));
}

const struct kst_section kst_offcpu_table = {
	.name = "offcpu",
	.needs = KST_VIEW_ROWS | BIT(KST_WAITS),
	.list = list_folded,
	.show = show_folded,
};

static int list_waits(struct kst_view *view, struct kst_list *lines)
{
	return kst_list_copy(lines, &view->entries[KST_WAITS]);
}

static void show_wait(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_wait_entry *wait = item;

	seq_printf(out, "%u %u %s %llu %llu", kst_place_row(wait->place),
		   kst_place_stack(wait->place), kst_bucket_name(kst_place_bucket(wait->place)),
		   wait->count, wait->ns);
}

const struct kst_section kst_waits_section = {
	.name = "waits",
	.needs = KST_VIEW_ROWS | BIT(KST_WAITS),
	.columns = "row stack_id reason count total_ns",
	.list = list_waits,
	.show = show_wait,
};
