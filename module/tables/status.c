// SPDX-License-Identifier: GPL-2.0
/* The status text, line by line. */
#include "view.h"

static int list_lines(struct kst_view *view, struct kst_list *lines)
{
	char *rest = view->status;
	size_t count = 0;

	for (const char *c = rest; *c; c++)
		count += *c == '\n';
	if (kst_list_init(lines, sizeof(char *), count))
		return -ENOMEM;
	while (count--)
		*(char **)kst_list_add(lines) = strim(strsep(&rest, "\n"));
	return 0;
}

static void show_line(struct seq_file *out, struct kst_view *view, const void *item)
{
	seq_puts(out, *(char *const *)item);
}

const struct kst_section kst_status_table = {
	.name = "status",
	.needs = KST_VIEW_STATUS,
	.list = list_lines,
	.show = show_line,
};

const struct kst_section kst_status_section = {
	.name = "status",
	.needs = KST_VIEW_WINDOW_STATUS,
	.list = list_lines,
	.show = show_line,
};
