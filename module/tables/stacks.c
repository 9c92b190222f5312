// SPDX-License-Identifier: GPL-2.0
/* What each stack id stands for. */
#include "view.h"

int kst_list_stack_ids(struct kst_list *ids, const struct kst_depot *depot, u32 first)
{
	if (kst_list_init(ids, sizeof(u64), depot->end))
		return -ENOMEM;
	for (u32 id = first; id < depot->end; id++)
		if (id < KST_FIRST_STACK || kst_depot_stack(depot, id))
			*(u64 *)kst_list_add(ids) = id;
	return 0;
}

static int list_ids(struct kst_view *view, struct kst_list *lines)
{
	return view->stacks ? kst_list_stack_ids(lines, &view->stacks->depot, 0) : -ENODATA;
}

/* Only those that the timeline has. */
static int list_used_ids(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_excerpt *timeline = &view->timeline;
	int err = list_ids(view, lines);
	unsigned long *used;
	size_t kept = 0;
	u64 *id;

	if (err)
		return err;
	used = kst_alloc(BITS_TO_LONGS(BIT(KST_STACK_BITS)), sizeof(*used));
	if (!used)
		return -ENOMEM;
	for (size_t i = 0; i < timeline->nr_stretches; i++) {
		kst_relax(i);
		__set_bit(timeline->records[i].stretch.stack, used);
	}
	kst_list_for_each(id, lines)
		if (*id < KST_FIRST_STACK || test_bit(*id, used))
			*(u64 *)kst_list_item(lines, kept++) = *id;
	lines->count = kept;
	kst_free(used);
	return 0;
}

static void show_stack(struct seq_file *out, struct kst_view *view, const void *item)
{
	u64 id = *(const u64 *)item;

	seq_printf(out, "%llu ", id);
	kst_show_stack(out, view, id, KST_ROOT_FIRST);
}

const struct kst_section kst_stacks_table = {
	.name = "stacks",
	.needs = KST_VIEW_EVENT_STACKS,
	.columns = KST_STACK_COLUMNS(KST_COLUMN_NAME),
	.list = list_ids,
	.show = show_stack,
};

const struct kst_section kst_stacks_section = {
	.name = "stacks",
	.needs = KST_VIEW_ROWS,
	.columns = KST_STACK_COLUMNS(KST_COLUMN_NAME),
	.list = list_ids,
	.show = show_stack,
};

const struct kst_section kst_used_stacks_section = {
	.name = "stacks",
	.needs = KST_VIEW_EXCERPT,
	.columns = KST_STACK_COLUMNS(KST_COLUMN_NAME),
	.list = list_used_ids,
	.show = show_stack,
};
