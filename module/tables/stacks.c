// SPDX-License-Identifier: GPL-2.0
/* What each stack id stands for. */
#include "view.h"

static int list_ids(struct kst_view *view, struct kst_list *lines)
{
	u32 end;

	if (!view->stacks)
		return -ENODATA;
	end = kst_depot_end(&view->stacks->depot);
	if (kst_list_init(lines, sizeof(u64), end))
		return -ENOMEM;
	for (u32 id = 0; id < end; id++)
		if (id < KST_FIRST_STACK || kst_depot_stack(&view->stacks->depot, id))
			*(u64 *)kst_list_add(lines) = id;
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
	.columns = "stack_id frames",
	.list = list_ids,
	.show = show_stack,
};

const struct kst_section kst_stacks_section = {
	.name = "stacks",
	.needs = KST_VIEW_ROWS,
	.columns = "stack_id frames",
	.list = list_ids,
	.show = show_stack,
};
