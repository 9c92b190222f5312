// SPDX-License-Identifier: GPL-2.0
#include "recording/recording.h"

#include <stdlib.h>
#include <string.h>

#include "util/message.h"

#define DAMAGED "; the file is damaged, so copy or record it again"

static const struct column thread_columns[] = {
	{ "row", COLUMN_U64, offsetof(struct thread, row) },
	{ "pid", COLUMN_U64, offsetof(struct thread, pid) },
	{ "tgid", COLUMN_U64, offsetof(struct thread, tgid) },
	{ "threads", COLUMN_U64, offsetof(struct thread, nr_threads) },
	{ "exited", COLUMN_U64, offsetof(struct thread, exited) },
	{ "total_ns", COLUMN_U64, offsetof(struct thread, total_ns) },
	{ "comm", COLUMN_TEXT, offsetof(struct thread, comm) },
};

static const struct column stack_columns[] = {
	{ "stack_id", COLUMN_U64, offsetof(struct stack, id) },
	{ "frames", COLUMN_TEXT, offsetof(struct stack, frames) },
	{},
};

static const struct column wait_columns[] = {
	{ "row", COLUMN_U64, offsetof(struct wait, row) },
	{ "stack_id", COLUMN_U64, offsetof(struct wait, stack_id) },
	{ "reason", COLUMN_TEXT, offsetof(struct wait, reason_name) },
	{ "count", COLUMN_U64, offsetof(struct wait, count) },
	{ "total_ns", COLUMN_U64, offsetof(struct wait, total_ns) },
	{},
};

enum kst_bucket reason_from_name(const char *name, size_t length)
{
	for (enum kst_bucket reason = KST_FIRST_REASON; reason < KST_NR_BUCKETS; reason++) {
		const char *known = kst_bucket_name(reason);

		if (strlen(known) == length && !memcmp(known, name, length))
			return reason;
	}
	return KST_UNKNOWN;
}

static bool read_threads(struct recording *recording, GError **error)
{
	struct column columns[KST_NR_BUCKETS + ARRAY_SIZE(thread_columns) + 1] = {};
	char names[KST_NR_BUCKETS][KST_BUCKET_NAME_LEN + sizeof("_ns")];

	for (int i = 0; i < KST_NR_BUCKETS; i++) {
		g_snprintf(names[i], sizeof(names[i]), "%s_ns", kst_bucket_name(i));
		columns[i] = (struct column){ names[i], COLUMN_U64,
					      offsetof(struct thread, bucket_ns[i]) };
	}
	memcpy(&columns[KST_NR_BUCKETS], thread_columns, sizeof(thread_columns));
	return snapshot_read(recording->snapshot, "threads", columns, recording->threads, error);
}

static bool add_time(u64 *sum, u64 value, GError **error)
{
	if (value > G_MAXUINT64 - *sum)
		return fail(error, "its times add up to more than the limit of 584 years" DAMAGED);
	*sum += value;
	return true;
}

static bool check_threads(const struct recording *recording, GError **error)
{
	const struct thread *thread;
	u64 all_ns = 0;

	for_each_row(thread, recording->threads) {
		u64 before_ns = all_ns;

		for (int i = 0; i < KST_NR_BUCKETS; i++)
			if (!add_time(&all_ns, thread->bucket_ns[i], error))
				return false;
		if (all_ns - before_ns != thread->total_ns)
			return fail(error, "the buckets of thread row %llu miss its total" DAMAGED,
				    thread->row);
	}
	return true;
}

static int compare_keys(const void *a, const void *b)
{
	return larger_first(*(const u64 *)b, *(const u64 *)a);
}

static bool sort_by_key(GArray *rows, const char *key_name, GError **error)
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

static void *find_by_key(GArray *rows, u64 key)
{
	if (!rows->len)
		return NULL;
	return bsearch(&key, rows->data, rows->len, g_array_get_element_size(rows), compare_keys);
}

static bool link_waits(struct recording *recording, GError **error)
{
	struct wait *wait;
	u64 all_ns = 0;

	for_each_row(wait, recording->waits) {
		wait->thread = find_by_key(recording->threads, wait->row);
		wait->stack = find_by_key(recording->stacks, wait->stack_id);
		wait->reason = reason_from_name(wait->reason_name, strlen(wait->reason_name));
		if (!wait->thread)
			return fail(error, "a wait is in the unknown thread row %llu" DAMAGED,
				    wait->row);
		if (!wait->stack)
			return fail(error, "a wait has the unknown stack_id %llu" DAMAGED,
				    wait->stack_id);
		if (wait->reason == KST_UNKNOWN)
			return fail(error, "a wait has the unknown reason '%.40s'" DAMAGED,
				    wait->reason_name);
		if (!add_time(&all_ns, wait->total_ns, error))
			return false;
		wait->thread->nr_waits[wait->reason] += wait->count;
	}
	return true;
}

static bool read_sections(struct recording *recording, GError **error)
{
	struct snapshot *snapshot = recording->snapshot;

	recording->status = snapshot->status;
	recording->has_waits = snapshot_has(snapshot, "waits");
	return read_threads(recording, error) && check_threads(recording, error) &&
	       sort_by_key(recording->threads, "thread row", error) &&
	       snapshot_read(snapshot, "stacks", stack_columns, recording->stacks, error) &&
	       sort_by_key(recording->stacks, "stack_id", error) &&
	       snapshot_read(snapshot, "waits", wait_columns, recording->waits, error) &&
	       link_waits(recording, error);
}

struct recording *recording_parse(char *text, GError **error)
{
	struct recording *recording = g_new0(struct recording, 1);

	recording->text = text;
	recording->threads = g_array_new(false, false, sizeof(struct thread));
	recording->stacks = g_array_new(false, false, sizeof(struct stack));
	recording->waits = g_array_new(false, false, sizeof(struct wait));
	recording->snapshot = snapshot_parse(text, error);
	if (recording->snapshot && read_sections(recording, error))
		return recording;
	recording_free(recording);
	return NULL;
}

struct recording *recording_parse_or_die(char *text, const char *name)
{
	GError *error = NULL;
	struct recording *recording = recording_parse(text, &error);

	if (!recording)
		die("%s: %s", name, error->message);
	return recording;
}

void recording_free(struct recording *recording)
{
	if (recording->snapshot)
		snapshot_free(recording->snapshot);
	g_array_unref(recording->threads);
	g_array_unref(recording->stacks);
	g_array_unref(recording->waits);
	g_free(recording->text);
	g_free(recording);
}
