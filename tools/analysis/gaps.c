// SPDX-License-Identifier: GPL-2.0
#include "analysis/gaps.h"

#include <string.h>

#include "util/units.h"
#include "util/message.h"
#include "util/text.h"

#define MISSING "missing_"

static const struct loss known_losses[] = {
	{ "lost_stacks", 0, "waits or samples found no room for their stack", "max_stacks" },
	{ "lost_waits", 0, "waits are summed under [lost]", "max_stacks" },
	{ "lost_threads", 0, "threads are summed in the row [lost]", "max_threads" },
	{ "lost_untracked", 0, "threads were not followed at all", "max_threads" },
	{ "lost_locks", 0, "lock waits are summed by caller, without their lock", "max_threads" },
	{ "lost_holders", 0, "stretches of lock waits found no room for their holder",
	  "max_threads" },
	{ "lost_futexes", 0, "futex waits found no room for their address", "max_threads" },
	{ "lost_wakers", 0, "waits found no room for their waker", "max_stacks" },
	{ "lost_preemptors", 0, "preemptors found no room, and count as unknown", "max_threads" },
	{ "lost_labels", 0, "names of locks or callers found no room", NULL },
	{ "lost_lock_queues", 0, "lock waits have no queue length and no holder", NULL },
	{ "lost_worst", 0, "stalls lost the race for a place in worst", NULL },
	{ "lost_unwinds", 0, "stacks could not be walked", NULL },
	{ "lost_fault_cpus", 0, "CPUs could not report their page faults", NULL },
	{ "lost_requests", 0, "block requests fired no event", "max_threads" },
	{ "lost_returns", 0, "calls fired no event", "max_threads" },
	{ "lost_samples", 0, "samples are summed under [lost]", "max_stacks" },
	{ "lost_sample_cpus", 0, "CPUs came online and could not be sampled", NULL },
	{ "lost_throttles", 0,
	  "times perf stopped the sampler until the next tick; lower sample_hz", NULL },
	{ "lost_user_stacks", 0, "user stacks found no room in the module", "max_stacks" },
	{ "lost_user_files", 0, "user frames found no room for their file", NULL },
	{ "lost_user_copies", 0, "user stacks could not be copied for unwinding", NULL },
	{ "lost_mappings", 0, "mappings went unseen, so user stacks may be short", NULL },
	{ "unfinished_faults", 0, "page faults failed, and count as plain CPU time", NULL },
};

static struct loss identify(const char *key)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_losses); i++)
		if (!strcmp(key, known_losses[i].key))
			return known_losses[i];
	return (struct loss){ .key = key, .meaning = g_str_has_prefix(key, "lost_") ? key : NULL };
}

GArray *find_losses(const struct status *status)
{
	GArray *losses = g_array_new(false, false, sizeof(struct loss));

	for (size_t i = 0; i < status->nr_entries; i++) {
		struct loss loss = identify(status->entries[i].key);

		if (loss.meaning && text_to_u64(status->entries[i].value, &loss.count) &&
		    loss.count)
			g_array_append_val(losses, loss);
	}
	return losses;
}

char *loss_describe(const struct loss *loss, const struct status *status)
{
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%s %s", format_count(loss->count).text, loss->meaning);
	if (loss->setting) {
		u64 size = status_get_u64(status, loss->setting);

		g_string_append_printf(text, "; raise the module's %s", loss->setting);
		if (size)
			g_string_append_printf(text, " above %llu", size);
	}
	return g_string_free(text, false);
}

void note_losses(const struct status *status)
{
	GArray *losses = find_losses(status);

	for (guint i = 0; i < losses->len; i++) {
		char *text = loss_describe(&g_array_index(losses, struct loss, i), status);

		note("lost: %s", text);
		g_free(text);
	}
	g_array_unref(losses);
}

void note_pid_numbers(const struct status *status)
{
	if (status_get(status, "pid_numbers"))
		note("pids are %s", status_get(status, "pid_numbers"));
}

const char *blind_spot_name(const struct status_entry *entry)
{
	return g_str_has_prefix(entry->key, MISSING) ? entry->key + strlen(MISSING) : NULL;
}
