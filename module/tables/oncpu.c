// SPDX-License-Identifier: GPL-2.0
/* Samples by stack, folded: by themselves, and as time beside the waits. */
#include <linux/math64.h>

#include "base/context.h"
#include "base/error.h"
#include "folded.h"
#include "probes/sampler.h"

/* CPU time is known only by row, so lines that are @to_scale have their row's name for now. */
static void add_samples(struct kst_list *lines, struct kst_view *view, unsigned int event,
			bool to_scale)
{
	const struct kst_sample_entry *sample;

	kst_list_for_each(sample, &view->entries[KST_SAMPLES]) {
		u32 user = kst_place_user(sample->place);
		struct kst_line *line;

		if (kst_kind_source(sample->kind) != event)
			continue;
		line = kst_lines_add(lines, view, sample->place, to_scale ? 0 : sample->detail,
				     sample->weight);
		line->key.detail = to_scale ? sample->detail : 0;
		if (user != KST_USER_NONE && kst_kind_context(sample->kind) == KST_IN_USER)
			line->key.user_leaf = KST_IN_USER_MODE |
					      kst_user_leaf(view, user, sample->ip);
	}
}

static int list_oncpu(struct kst_view *view, struct kst_list *lines)
{
	if (kst_list_init(lines, sizeof(struct kst_line), view->entries[KST_SAMPLES].count))
		return -ENOMEM;
	add_samples(lines, view, 0, false);
	kst_lines_merge(lines);
	kst_list_rank(lines, offsetof(struct kst_line, weight));
	return 0;
}

static void show_oncpu(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_line *line = item;

	kst_show_folded(out, view, &line->key, line->place);
	seq_printf(out, " %llu", line->weight);
}

const struct kst_section kst_oncpu_table = {
	.name = "oncpu",
	.needs = KST_VIEW_ROWS | BIT(KST_SAMPLES),
	.list = list_oncpu,
	.show = show_oncpu,
};

/* All of it counts as unsampled at first. */
static void add_cpu_time(struct kst_list *lines, struct kst_view *view)
{
	for (u32 id = 0; id < view->nr_rows; id++) {
		u64 ns = 0;

		kst_relax(id);
		for (int i = 0; i < KST_FIRST_REASON; i++)
			ns += view->rows[id].ns[i];
		if (ns)
			kst_lines_add(lines, view, kst_place(id, KST_CPU, KST_UNSAMPLED), 0, ns);
	}
}

/* Shares the CPU time of one name, whose lines these are, among its samples if it has any. */
static void share_out(struct kst_line *first, struct kst_line *last)
{
	u64 ns = 0, sampled = 0;

	if (kst_place_stack(last->place) == KST_UNSAMPLED) {
		if (first == last)
			return;
		swap(ns, last->weight);
	}
	for (struct kst_line *line = first; line <= last; line++)
		sampled += line->weight;
	for (struct kst_line *line = first; sampled && line <= last; line++)
		line->weight = mul_u64_u64_div_u64(line->weight, ns, sampled);
}

static void scale_samples(struct kst_list *lines, struct kst_view *view)
{
	struct kst_line *first = lines->items, *end = first + lines->count, *line;

	kst_list_for_each(line, lines) {
		if (line + 1 < end && kst_name_equal(&line[1].key.comm, &line->key.comm))
			continue;
		share_out(first, line);
		first = line + 1;
	}
	kst_list_for_each(line, lines) {
		line->key.comm = *kst_view_name(view, line->place, line->key.detail);
		line->key.detail = 0;
	}
}

/* The first event that measures time, or an error. */
static int find_clock(const struct kst_sources *events)
{
	int err;

	for (unsigned int i = 0; i < events->count; i++)
		if (kst_source_is_cycles(&events->source[i]) ||
		    kst_source_is_clock(&events->source[i]))
			return i;

	mutex_lock(&kst_mutex);
	err = kst_fail(-EINVAL, "wall: %s is no measure of time; sample cycles or cpu-clock too",
		       events->source[0].name);
	mutex_unlock(&kst_mutex);
	return err;
}

static int list_wall(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_list *samples = &view->entries[KST_SAMPLES];
	const struct kst_list *waits = &view->entries[KST_WAITS];
	int clock;

	if (!samples->item_size || !waits->item_size)
		return -ENODATA;
	clock = find_clock(&view->sampled);
	if (clock < 0)
		return clock;
	if (kst_list_init(lines, sizeof(struct kst_line),
			  samples->count + view->nr_rows + waits->count))
		return -ENOMEM;

	/* Idle tasks have no time in the ledger, so their samples come to nothing. */
	add_samples(lines, view, clock, true);
	add_cpu_time(lines, view);
	kst_lines_merge(lines);
	scale_samples(lines, view);

	kst_lines_add_waits(lines, view);
	kst_lines_merge(lines);
	kst_list_rank_time(lines, offsetof(struct kst_line, weight));
	return 0;
}

const struct kst_section kst_wall_table = {
	.name = "wall",
	.needs = KST_VIEW_ROWS | BIT(KST_SAMPLES) | BIT(KST_WAITS),
	.list = list_wall,
	.show = kst_show_line_us,
};
