// SPDX-License-Identifier: GPL-2.0
/* Off-CPU time by stack: folded by thread name for people, and by row in the snapshot. */
#include "view.h"

struct line {
	struct kst_sleeper_key sleeper;
	u64 ns;
	u64 place; /* any of those that read the same */
};

#define LINE_SHAPE           \
	((struct kst_shape){ \
		.keys = offsetof(struct line, ns) / sizeof(u64), .sums = 1, .maxima = 1 })

struct kst_sleeper_key kst_sleeper_key(struct kst_view *view, u64 place)
{
	return (struct kst_sleeper_key){
		.comm = kst_view_row(view, place)->comm,
		.text_hash =
			kst_stack_text_hash(view->stacks, kst_place_stack(place), view->buffer),
		.reason = kst_place_bucket(place),
	};
}

void kst_show_sleeper(struct seq_file *out, struct kst_view *view, u64 place)
{
	seq_printf(out, "%s;", kst_view_row(view, place)->comm.text);
	kst_show_stack(out, view, kst_place_stack(place), KST_ROOT_FIRST);
	seq_printf(out, ";[%s]", kst_bucket_name(kst_place_bucket(place)));
}

void kst_show_place(struct seq_file *out, u64 place)
{
	seq_printf(out, "%u %u %s", kst_place_row(place), kst_place_stack(place),
		   kst_bucket_name(kst_place_bucket(place)));
}

static int list_folded(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_list *waits = &view->entries[KST_WAITS];
	const struct kst_wait_entry *wait;

	if (kst_list_init(lines, sizeof(struct line), waits->count))
		return -ENOMEM;
	kst_list_for_each(wait, waits) * (struct line *)kst_list_add(lines) =
		(struct line){ kst_sleeper_key(view, wait->place), wait->ns, wait->place };
	kst_list_merge(lines, LINE_SHAPE);
	kst_list_rank_time(lines, offsetof(struct line, ns));
	return 0;
}

static void show_folded(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct line *line = item;

	kst_show_sleeper(out, view, line->place);
	seq_printf(out, " %llu", kst_to_us(line->ns));
}

const struct kst_section kst_offcpu_table = {
	.name = "offcpu",
	.needs = KST_VIEW_ROWS | BIT(KST_WAITS),
	.list = list_folded,
	.show = show_folded,
};

static void show_entry(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_wait_entry *wait = item;

	kst_show_place(out, wait->place);
	seq_printf(out, " %llu %llu", wait->count, wait->ns);
}

const struct kst_section kst_waits_section = {
	.name = "waits",
	.needs = KST_VIEW_ROWS | BIT(KST_WAITS),
	.columns = "row stack_id reason count total_ns",
	.show = show_entry,
};
