// SPDX-License-Identifier: GPL-2.0
#include "analysis/stacks.h"

static const char *name_or_file(const char *name)
{
	const char *offset = strstr(name, "+0x");

	return offset ? text_of(UNNAMED_CODE "%.*s", (int)(offset - name), name) : name;
}

/* A recursive function's caller is that of its outermost call. */
static void add_sample(struct functions *functions, const struct sample *sample, enum detail detail)
{
	u64 weight = sample->weight, irqs_off = sample->irqs == KST_IRQS_ON ? 0 : weight;
	const char *parts[STACK_PARTS + 1];
	struct function *function;
	const GPtrArray *names;
	guint i = 0, depth;

	stack_parts(parts, sample->user, sample_leaf(sample), sample->stack);
	names = frames_split((struct frames){ *parts, parts + 1 });
	depth = depth_of_leaf(names, false);
	if (detail == ONLY_LEAVES) {
		i = depth - 1;
		names->pdata[i] = (void *)name_or_file(names->pdata[i]);
	}
	do {
		function = groups_add(&functions->groups, sizeof(*function), names->pdata[i], 0);
		if (function->counted == sample)
			continue;
		function->counted = sample;
		function->total += weight;
		if (i && detail == WITH_CALLERS)
			groups_add(&function->callers, sizeof(struct sum), names->pdata[i - 1],
				   weight);
	} while (++i < depth);

	groups_add(&function->threads, sizeof(struct sum), sample->comm, weight);
	function->self += weight;
	function->irqs_off += irqs_off;
	function->nr_samples += sample->count;
	functions->total += weight;
	functions->irqs_off += irqs_off;
	functions->nr_samples += sample->count;
	if (sample->irqs == KST_IRQS_HELD_BACK)
		functions->held_back += weight;
}

static int hotter_first(const void *a, const void *b)
{
	const struct function *left = *(void *const *)a, *right = *(void *const *)b;

	return larger_first(left->self, right->self)	       ?:
		       larger_first(left->total, right->total) ?:
								 strcmp(left->name, right->name);
}

struct functions functions_of_name(const struct recording *recording, const char *event,
				   const char *comm, enum detail detail)
{
	struct functions functions = { .comm = comm };

	for_each_row(const struct sample, sample, recording->samples) {
		if (comm && sample->comm != comm)
			continue;
		if (sample->event == event && sample_is_idle(sample))
			functions.idle += sample->weight;
		else if (sample->event == event)
			add_sample(&functions, sample, detail);
	}
	functions.ranked = groups_sort(&functions.groups, hotter_first);
	return functions;
}

GPtrArray *functions_by_thread(const struct recording *recording, const char *event,
			       enum detail detail)
{
	struct groups names = {};

	for_each_row(const struct sample, sample, recording->samples)
		if (sample->event == event && !sample_is_idle(sample))
			add_sample(groups_add(&names, sizeof(struct functions), sample->comm, 0),
				   sample, detail);
	for_each_entry(struct functions, functions, names.all)
		functions->ranked = groups_sort(&functions->groups, hotter_first);
	return groups_rank(&names);
}
