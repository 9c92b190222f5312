// SPDX-License-Identifier: GPL-2.0
/* Off-CPU time with the waker's stack on top of the sleeper's. */
#include "base/clock.h"
#include "folded.h"

struct line {
	struct kst_line_key sleeper;
	union kst_name waker; /* empty for time without one */
	u64 waker_hash;
	u64 ns;
	u64 place; /* any of those that read the same, as is the next */
	u64 waker_place;
};

#define LINE_SHAPE           \
	((struct kst_shape){ \
		.keys = offsetof(struct line, ns) / sizeof(u64), .sums = 1, .maxima = 2 })

static struct line *add_line(struct kst_view *view, struct kst_list *lines,
			     const struct kst_wait_entry *wait, u64 ns)
{
	struct line *line = kst_list_add(lines);

	*line = (struct line){ kst_line_key(view, wait->place, wait->detail), .ns = ns,
			       .place = wait->place };
	return line;
}

static int list_folded(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_list *wakes = &view->entries[KST_WAKES];
	const struct kst_wake_entry *wake;
	struct kst_wait_entry *wait;
	struct kst_list rest = {};

	if (!wakes->item_size)
		return -ENODATA;
	if (kst_list_copy(&rest, &view->entries[KST_WAITS]) ||
	    kst_list_init(lines, sizeof(struct line), wakes->count + rest.count)) {
		kst_free(rest.items);
		return -ENOMEM;
	}

	kst_list_for_each(wait, &rest)
		wait->detail = kst_detail(kst_detail_name(wait->detail), 0);
	kst_list_merge(&rest, KST_WAIT_SHAPE);

	/* The waits are the truth, so that both tables have the same total. */
	kst_list_for_each(wake, wakes) {
		struct kst_line_key waker;
		struct line *line;

		wait = kst_list_find(&rest, wake, KST_WAIT_SHAPE.keys);
		if (!wait)
			continue;
		line = add_line(view, lines, wait, min(wake->ns, wait->ns));
		line->waker = kst_name_field(wake->waker.comm);
		line->waker_place = wake->waker_place;
		waker = kst_line_key(view, wake->waker_place, 0);
		line->waker_hash = kst_hash_add(waker.text_hash, waker.user_hash);
		wait->ns -= line->ns;
	}
	kst_list_for_each(wait, &rest)
		add_line(view, lines, wait, wait->ns);
	kst_free(rest.items);

	kst_list_merge(lines, LINE_SHAPE);
	kst_list_rank_time(lines, offsetof(struct line, ns));
	return 0;
}

static void show_folded(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct line *line = item;

	kst_show_folded(out, view, &line->sleeper, line->place);
	if (line->waker.text[0]) {
		seq_puts(out, ";--;");
		kst_show_stack(out, view, kst_place_stack(line->waker_place), KST_LEAF_FIRST);
		kst_show_user(out, view, kst_place_user(line->waker_place), 0, KST_LEAF_FIRST);
		seq_printf(out, ";%s", line->waker.text);
	}
	seq_printf(out, " %llu", kst_to_us(line->ns));
}

const struct kst_section kst_offwake_table = {
	.name = "offwake",
	.needs = KST_VIEW_ROWS | BIT(KST_WAITS) | BIT(KST_WAKES),
	.list = list_folded,
	.show = show_folded,
};

static void show_entry(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_wake_entry *wake = item;

	kst_show_place(out, wake->place);
	kst_show_party(out, wake->waker);
	seq_printf(out, " %u %llu %llu %u %u %s", kst_place_stack(wake->waker_place), wake->count,
		   wake->ns, kst_place_user(wake->place), kst_place_user(wake->waker_place),
		   kst_view_name(view, wake->place, wake->detail)->text);
}

const struct kst_section kst_wakes_section = {
	.name = "wakes",
	.needs = KST_VIEW_ROWS | BIT(KST_WAKES),
	.columns = KST_WAKE_COLUMNS(KST_COLUMN_NAME),
	.show = show_entry,
};
