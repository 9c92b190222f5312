// SPDX-License-Identifier: GPL-2.0
#include "recording/recording.h"

#include <string.h>

#include "recording/culprits.h"
#include "recording/rows.h"
#include "recording/samples.h"
#include "recording/user.h"
#include "util/message.h"

static const struct column thread_columns[] = {
	{ "row", COLUMN_U64, offsetof(struct thread, row) },
	{ "pid", COLUMN_U64, offsetof(struct thread, pid) },
	{ "tgid", COLUMN_U64, offsetof(struct thread, tgid) },
	{ "threads", COLUMN_U64, offsetof(struct thread, nr_threads) },
	{ "exited", COLUMN_U64, offsetof(struct thread, exited) },
	{ "total_ns", COLUMN_U64, offsetof(struct thread, total_ns) },
	{ "comm", COLUMN_TEXT, offsetof(struct thread, comm) },
	{},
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
	{ "user_stack_id", COLUMN_U64_OR_0, offsetof(struct wait, user_stack_id) },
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

static bool link_waits(struct recording *recording, GError **error)
{
	struct wait *wait;
	u64 all_ns = 0;

	for_each_row(wait, recording->waits) {
		if (!link_wait(recording, wait, error) || !add_time(&all_ns, wait->total_ns, error))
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
	return read_with_buckets(snapshot, "threads", thread_columns,
				 offsetof(struct thread, bucket_ns), recording->threads, error) &&
	       check_threads(recording, error) &&
	       sort_by_key(recording->threads, "thread row", error) &&
	       snapshot_read(snapshot, "stacks", stack_columns, recording->stacks, error) &&
	       sort_by_key(recording->stacks, "stack_id", error) &&
	       user_stacks_read(recording, error) &&
	       snapshot_read(snapshot, "waits", wait_columns, recording->waits, error) &&
	       link_waits(recording, error) && culprits_read(recording, error) &&
	       samples_read(recording, error);
}

struct recording *recording_parse(char *text, GError **error)
{
	struct recording *recording = g_new0(struct recording, 1);

	recording->text = text;
	recording->threads = g_array_new(false, false, sizeof(struct thread));
	recording->stacks = g_array_new(false, false, sizeof(struct stack));
	recording->waits = g_array_new(false, false, sizeof(struct wait));
	recording->culprits = culprits_new();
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
	culprits_free(recording->culprits);
	samples_free(recording);
	g_clear_pointer(&recording->user, user_stacks_free);
	g_free(recording->text);
	g_free(recording);
}
