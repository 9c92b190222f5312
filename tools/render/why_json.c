// SPDX-License-Identifier: GPL-2.0
/* The why view as JSON. */
#include "analysis/gaps.h"
#include "analysis/unnamed.h"
#include "analysis/summary.h"
#include "render/chains.h"
#include "render/cpu.h"
#include "util/json.h"
#include "render/views.h"
#include "util/text.h"

/* Of each bucket's threads, and of its stacks. */
#define MAX_SHARES 20

static const char *const activity_names[NR_ACTIVITIES] = {
	[ACTIVITY_STALLED] = "stalled",
	[ACTIVITY_RUNNING] = "running",
	[ACTIVITY_IDLE] = "idle",
};

static void add_threads(struct json_object *array, const GPtrArray *shares)
{
	for (guint i = 0; i < shares->len && i < MAX_SHARES; i++) {
		struct json_object *object = json_append_object(array);
		const struct share *share = shares->pdata[i];

		json_set_string(object, "comm", share->name);
		json_set_u64(object, "pid", share->pid);
		json_set_u64(object, "threads", share->count);
		json_set_u64(object, "total_ns", share->ns);
	}
}

static void add_stack(struct json_object *object, const struct share *share)
{
	json_set_string(object, "outline", share->name);
	json_set_string(object, "frames", share->example->stack->frames);
	json_set_u64(object, "count", share->count);
	json_set_u64(object, "total_ns", share->ns);
}

static void add_callers(struct json_object *array, const GPtrArray *callers)
{
	for (guint i = 0; i < callers->len; i++) {
		const struct share *share = callers->pdata[i];
		struct json_object *object = json_append_object(array);

		json_set_string(object, "frames", share->name);
		json_set_u64(object, "count", share->count);
		json_set_u64(object, "total_ns", share->ns);
	}
}

static void add_unnamed(struct json_object *array, const struct recording *recording)
{
	g_autoptr(GArray) files = find_unnamed(recording);
	const struct unnamed *unnamed;

	for_each_row(unnamed, files) {
		struct json_object *object = json_append_object(array);
		g_autofree char *path = text_clean(g_strdup(unnamed->file->path));

		json_set_string(object, "path", path);
		json_set_string(object, "build_id", unnamed->file->build_id);
		json_set_u64(object, "offcpu_ns", unnamed->offcpu_ns);
		json_set_u64(object, "cpu_ns", unnamed->cpu_ns);
	}
}

static void add_item(struct json_object *object, const struct item *item)
{
	struct json_object *stacks;

	json_set_string(object, "bucket", kst_bucket_name(item->bucket));
	json_set_u64(object, "total_ns", item->ns);
	if (item->callers->len)
		add_callers(json_set_array(object, "user_stacks"), item->callers);
	json_set_u64(object, "count", item->nr_waits);
	add_threads(json_set_array(object, "threads"), item->threads);
	stacks = json_set_array(object, "stacks");
	for (guint i = 0; i < item->stacks->len && i < MAX_SHARES; i++)
		add_stack(json_append_object(stacks), item->stacks->pdata[i]);
}

static void add_gaps(struct json_object *document, const struct status *status)
{
	struct json_object *missing = json_set_object(document, "missing");
	struct json_object *lost = json_set_object(document, "lost");
	GArray *losses = find_losses(status);
	const struct loss *loss;

	for (size_t i = 0; i < status->nr_entries; i++) {
		const char *name = blind_spot_name(&status->entries[i]);

		if (name)
			json_set_string(missing, name, status->entries[i].value);
	}
	for_each_row(loss, losses)
		json_set_u64(lost, loss->key, loss->count);
	g_array_unref(losses);
}

void why_print_json(const struct recording *recording)
{
	struct json_object *document = json_object_new_object();
	struct summary *summary = summary_new(recording);
	const struct status *status = recording->status;

	json_set_u64(document, "window_ns", status_get_u64(status, "window_us") * NSEC_PER_USEC);
	json_set_string(document, "kernel", status_get(status, "kernel"));
	json_set_string(document, "arch", status_get(status, "arch"));
	json_set_u64(document, "cpus", status_get_u64(status, "cpus"));
	if (status_get(status, "pid_numbers"))
		json_set_string(document, "pid_numbers", status_get(status, "pid_numbers"));
	json_set_u64(document, "threads", summary->nr_threads);

	for (int activity = 0; activity < NR_ACTIVITIES; activity++) {
		struct json_object *part = json_set_object(document, activity_names[activity]);
		const GPtrArray *items = summary->items[activity];
		struct json_object *buckets;

		json_set_u64(part, "total_ns", summary->ns[activity]);
		buckets = json_set_array(part, "buckets");
		for (guint i = 0; i < items->len; i++)
			add_item(json_append_object(buckets), items->pdata[i]);
	}
	chains_add_json(json_set_array(document, "chains"), summary);
	why_add_cpu(document, recording);
	add_gaps(document, status);
	if (recording->user->stacks->len) {
		json_set_bool(document, "user_stacks_estimated",
			      user_stacks_are_estimated(recording));
		add_unnamed(json_set_array(document, "unnamed"), recording);
	}
	json_print(document);
	summary_free(summary);
}
