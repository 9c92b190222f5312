// SPDX-License-Identifier: GPL-2.0
/* The path of each thread's last cgroup, unless that is the root. One that has gone reads "-". */
#include <linux/cgroup.h>
#include <linux/string_helpers.h>

#include "view.h"

#define ROOT_ID 1

#ifdef CONFIG_CGROUPS
/* It is in the view's buffer. */
static const char *path_of(struct kst_view *view, u64 id)
{
	struct cgroup *cgroup = cgroup_get_from_id(id);
	int length;

	if (IS_ERR_OR_NULL(cgroup))
		return NULL;
	length = cgroup_path(cgroup, view->buffer, PATH_MAX);
	cgroup_put(cgroup);
	return length > 0 && length < PATH_MAX ? view->buffer : NULL;
}
#else
static const char *path_of(struct kst_view *view, u64 id)
{
	return NULL;
}
#endif

static int list_rows(struct kst_view *view, struct kst_list *lines)
{
	BUILD_BUG_ON(KST_STACK_TEXT_LEN < PATH_MAX);

	if (!view->rows || !IS_ENABLED(CONFIG_CGROUPS))
		return -ENODATA;
	if (kst_list_init(lines, sizeof(u64), view->nr_rows))
		return -ENOMEM;
	for (u32 id = 0; id < view->nr_rows; id++)
		if (view->rows[id].total_ns && view->rows[id].cgroup_id != ROOT_ID)
			*(u64 *)kst_list_add(lines) = id;
	return 0;
}

static void show_row(struct seq_file *out, struct kst_view *view, const void *item)
{
	u64 id = *(const u64 *)item;

	seq_printf(out, "%llu ", id);
	seq_escape_str(out, path_of(view, view->rows[id].cgroup_id) ?: "-",
		       ESCAPE_OCTAL | ESCAPE_NAP | ESCAPE_APPEND, " \\");
}

const struct kst_section kst_cgroups_section = {
	.name = "cgroups",
	.needs = KST_VIEW_ROWS,
	.columns = KST_CGROUP_COLUMNS(KST_COLUMN_NAME),
	.list = list_rows,
	.show = show_row,
};
