// SPDX-License-Identifier: GPL-2.0
#include "analysis/stacks.h"

/* How a stack is to be added. */
struct adding {
	size_t size; /* of a function */
	bool with_callers;
	const struct groups *known;
};

/* The number of frames up to the leaf. Those of a wait's reason and the scheduler are left out. */
static guint depth_of(const GPtrArray *names, bool is_wait)
{
	guint depth = names->len - 1;

	if (!is_wait)
		return depth && !strcmp(names->pdata[depth], "[irqs-off]") ? depth : names->len;
	while (depth > 1 && frame_is_plumbing(names->pdata[depth - 1]))
		depth--;
	return depth > 1 ? depth : names->len;
}

/* Returns the leaf. A recursive function's caller is that of its outermost call. */
static struct function *add_stack(struct functions *functions, struct frames frames, bool is_wait,
				  double weight, struct adding how)
{
	const GPtrArray *names = frames_split(frames);
	guint depth = depth_of(names, is_wait);
	struct function *function = NULL;

	functions->nr_stacks++;
	for (guint i = 0; i < depth; i++) {
		if (how.known && i + 1 < depth && !groups_find(how.known, names->pdata[i]))
			continue;
		function = groups_add(&functions->groups, how.size, names->pdata[i], 0);
		if (function->last_stack == functions->nr_stacks)
			continue;
		function->last_stack = functions->nr_stacks;
		function->total += weight;
		if (i && how.with_callers)
			groups_add(&function->details->callers, sizeof(struct sum),
				   names->pdata[i - 1], saturated(weight));
	}
	g_assert(function);
	function->self += weight;
	return function;
}

static void add_sample(struct functions *functions, const struct sample *sample, bool with_callers)
{
	struct adding how = { sizeof(struct function) + sizeof(struct details), with_callers,
			      NULL };
	const char *parts[STACK_PARTS + 1];
	struct function *leaf;

	stack_parts(parts, sample->user, sample_leaf(sample), sample->stack);
	leaf = add_stack(functions, (struct frames){ *parts, parts + 1 }, false,
			 (double)sample->weight, how);
	groups_add(&leaf->details->threads, sizeof(struct sum), sample->comm, sample->weight);
	leaf->nr_samples += sample->count;
	functions->nr_samples += sample->count;
	functions->total += sample->weight;
	if (sample->irqs == KST_IRQS_ON)
		return;
	leaf->details->irqs_off += (double)sample->weight;
	functions->irqs_off += sample->weight;
	if (sample->irqs == KST_IRQS_HELD_BACK)
		functions->held_back += sample->weight;
}

static int hotter_first(const void *a, const void *b)
{
	const struct function *left = *(void *const *)a, *right = *(void *const *)b;

	return larger_first(left->self, right->self)	       ?:
		       larger_first(left->total, right->total) ?:
								 strcmp(left->name, right->name);
}

static void rank(struct functions *functions)
{
	functions->ranked = functions->groups.all ?: arena_list();
	g_ptr_array_sort(functions->ranked, hotter_first);
}

struct functions functions_of_samples(const struct recording *recording, const char *event,
				      bool with_callers)
{
	struct functions functions = {};
	const struct sample *sample;

	for_each_row(sample, recording->samples) {
		if (sample->event == event && sample_is_idle(sample))
			functions.idle += sample->weight;
		else if (sample->event == event)
			add_sample(&functions, sample, with_callers);
	}
	rank(&functions);
	return functions;
}

GPtrArray *functions_by_thread(const struct recording *recording, const char *event,
			       bool with_callers)
{
	const struct sample *sample;
	struct functions *functions;
	struct groups names = {};
	GPtrArray *all;

	for_each_row(sample, recording->samples)
		if (sample->event == event && !sample_is_idle(sample))
			add_sample(groups_add(&names, sizeof(*functions), sample->comm, 0), sample,
				   with_callers);
	all = groups_rank(&names);
	for_each_entry(functions, all)
		rank(functions);
	return all;
}

void functions_note_leaves(struct groups *known, const struct profile *profile)
{
	const struct profile_stack *stack;

	for_each_row(stack, profile->stacks) {
		const GPtrArray *names = frames_split(stack->frames);

		groups_add(known, sizeof(struct sum),
			   names->pdata[depth_of(names, stack->reason != KST_UNKNOWN) - 1], 0);
	}
}

struct functions functions_of_profile(const struct profile *profile, const struct groups *known)
{
	double total = profile_total(profile);
	const struct profile_stack *stack;
	struct functions functions = {};

	for_each_row(stack, profile->stacks)
		add_stack(&functions, stack->frames, stack->reason != KST_UNKNOWN,
			  stack->weight / total,
			  (struct adding){ sizeof(struct function), false, known });
	functions.ranked = functions.groups.all;
	return functions;
}
