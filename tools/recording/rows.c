// SPDX-License-Identifier: GPL-2.0
#include "recording/rows.h"

#include <stdlib.h>
#include <string.h>

#include "recording/user.h"
#include "util/message.h"

bool read_with_buckets(struct snapshot *snapshot, const char *section, const struct column *columns,
		       size_t offset, GArray *rows, GError **error)
{
	GArray *all = g_array_new(true, true, sizeof(struct column));
	char names[KST_NR_BUCKETS][KST_BUCKET_NAME_LEN + sizeof("_ns")];
	bool ok;

	for (int i = 0; i < KST_NR_BUCKETS; i++) {
		struct column column = { names[i], COLUMN_U64, offset + i * sizeof(u64) };

		g_snprintf(names[i], sizeof(names[i]), "%s_ns", kst_bucket_name(i));
		g_array_append_val(all, column);
	}
	for (; columns->name; columns++)
		g_array_append_vals(all, columns, 1);
	ok = snapshot_read(snapshot, section, (void *)all->data, rows, error);
	g_array_unref(all);
	return ok;
}

bool add_time(u64 *sum, u64 value, GError **error)
{
	if (value > G_MAXUINT64 - *sum)
		return fail(error, "its times add up to more than the limit of 584 years" DAMAGED);
	*sum += value;
	return true;
}

static int compare_keys(const void *a, const void *b)
{
	return larger_first(*(const u64 *)b, *(const u64 *)a);
}

bool sort_by_key(GArray *rows, const char *key_name, GError **error)
{
	size_t size = g_array_get_element_size(rows);

	g_array_sort(rows, compare_keys);
	for (guint i = 1; i < rows->len; i++) {
		const char *row = rows->data + i * size;

		if (!compare_keys(row - size, row))
			return fail(error, "%s %llu appears twice" DAMAGED, key_name,
				    *(const u64 *)row);
	}
	return true;
}

void *find_by_key(GArray *rows, u64 key)
{
	if (!rows->len)
		return NULL;
	return bsearch(&key, rows->data, rows->len, g_array_get_element_size(rows), compare_keys);
}

struct thread *link_thread(const struct recording *recording, u64 row, const char *what,
			   GError **error)
{
	struct thread *thread = find_by_key(recording->threads, row);

	if (!thread)
		fail(error, "%s is in the unknown thread row %llu" DAMAGED, what, row);
	return thread;
}

const struct stack *link_stack(const struct recording *recording, u64 id, const char *what,
			       GError **error)
{
	const struct stack *stack = find_by_key(recording->stacks, id);

	if (!stack)
		fail(error, "%s has the unknown stack_id %llu" DAMAGED, what, id);
	return stack;
}

bool link_wait(const struct recording *recording, struct wait *wait, GError **error)
{
	wait->thread = link_thread(recording, wait->row, "a wait", error);
	if (!wait->thread)
		return false;
	wait->stack = link_stack(recording, wait->stack_id, "a wait", error);
	if (!wait->stack || !link_user_stack(recording, wait->user_stack_id, &wait->user, error))
		return false;
	wait->reason = reason_from_name(wait->reason_name, strlen(wait->reason_name));
	if (wait->reason == KST_UNKNOWN)
		return fail(error, "a wait has the unknown reason '%.40s'" DAMAGED,
			    wait->reason_name);
	return true;
}
