// SPDX-License-Identifier: GPL-2.0
/* The why view as JSON. */
#include "render/views.h"

/* Of each bucket's threads, and of its stacks. */
#define MAX_SHARES 20

static void put_item(const struct item *item)
{
	json_keys(KEY("bucket", kst_bucket_name(item->largest.bucket)), KEY("total_ns", item->ns),
		  KEY("count", item->nr_waits));
	json_in_array("threads")
		for_first_entries(const struct share, share, item->threads, MAX_SHARES)
			json_item(NULL, KEY("comm", share->name), KEY("pid", share->pid),
				  KEY("threads", share->count), KEY("total_ns", share->ns));
	json_in_array("stacks")
		for_first_entries(const struct share, share, item->stacks, MAX_SHARES)
			json_item(NULL, KEY("outline", share->name),
				  KEY("frames", share->example->stack->frames),
				  KEY("count", share->count), KEY("total_ns", share->ns));
	if (!item->callers->len)
		return;
	json_each_entry("user_stacks", const struct share, share, item->callers)
		json_keys(KEY("frames", share->name), KEY("count", share->count),
			  KEY("total_ns", share->ns));
}

static void put_gaps(const struct recording *recording)
{
	const struct status *status = recording->status;

	json_in_object("missing")
		for (const struct status *entry = status; entry->key; entry++)
			json_keys(KEY_IF(blind_spot_name(entry), blind_spot_name(entry),
					 entry->value));
	json_in_object("lost")
		for (const struct status *entry = status; entry->key; entry++)
			json_keys(KEY_IF(describe_loss(entry, status), entry->key,
					 status_get_u64(entry, entry->key)));
	if (!recording->user_stacks->len)
		return;
	json_keys(KEY("user_stacks_estimated", user_stacks_are_estimated(recording)));
	json_each_entry("unnamed", const struct unnamed, unnamed, find_unnamed(recording))
		json_keys(KEY("path", cleaned(unnamed->file->path)),
			  KEY("build_id", unnamed->file->build_id),
			  KEY("offcpu_ns", unnamed->ns - unnamed->cpu_ns),
			  KEY("cpu_ns", unnamed->cpu_ns));
}

void why_print_json(const struct recording *recording, const struct view_options *options)
{
	static const char *const names[KST_NR_CLASSES] = { "stalled", "running", NULL, "idle" };
	const struct status *status = recording->status;
	const char *numbers = status_get(status, "pid_numbers");
	struct summary summary = summarise(recording, false);
	struct verdict verdict = find_verdict(recording);

	verdict_print_json(&verdict);
	json_keys(KEY("window_ns", window_ns(recording)),
		  KEY("kernel", status_get(status, "kernel")),
		  KEY("arch", status_get(status, "arch")),
		  KEY("cpus", status_get_u64(status, "cpus")),
		  KEY_IF(numbers, "pid_numbers", numbers), KEY("threads", summary.nr_threads));
	for (int klass = 0; klass < KST_NR_CLASSES; klass++) {
		if (!names[klass])
			continue;
		json_in_object(names[klass]) {
			json_keys(KEY("total_ns", summary.ns[klass]));
			json_each_row("buckets", const struct item, item, summary.items[klass])
				put_item(item);
		}
	}
	if (recording->has_causes)
		causes_print_json(recording, options);
	summary = rank_items(recording, true);
	json_in_array("chains")
		chains_print_json(&summary);
	json_in_object("oncpu")
		why_print_cpu_json(recording);
	put_gaps(recording);
}
