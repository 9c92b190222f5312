// SPDX-License-Identifier: GPL-2.0
/* Only the calls that are kept are expanded, so memory follows the number of stacks. */
#include "analysis/stacks.h"

static int heavier_call_first(const void *a, const void *b, void *unused)
{
	const struct call *left = a, *right = b;

	return larger_first(left->weight, right->weight) ?: left->depth - right->depth;
}

static int caller_first(const void *a, const void *b)
{
	const struct call *left = a, *right = b;

	return larger_first(right->first, left->first) ?: left->depth - right->depth;
}

/* Each of @rests is what a stack has above the call that it is in. */
static void add_children(GSequence *candidates, guint room, const struct profile_stack *stacks,
			 struct frames *rests, const struct call *parent)
{
	/* A stack that ends in the parent sorts first. */
	guint i = parent->first + (parent->first < parent->end && !rests[parent->first].part);

	while (i < parent->end) {
		struct call child = { frames_next(&rests[i]), parent->depth + 1, stacks[i].weight,
				      i, 0 };

		for (i++; i < parent->end; i++) {
			struct frames rest = rests[i];
			struct frame frame = frames_next(&rest);

			if (frame.length != child.frame.length ||
			    memcmp(frame.name, child.frame.name, frame.length) != 0)
				break;
			rests[i] = rest;
			child.weight += stacks[i].weight;
		}
		child.end = i;
		g_sequence_insert_sorted(candidates, g_memdup2(&child, sizeof(child)),
					 heavier_call_first, NULL);
		if ((guint)g_sequence_get_length(candidates) > room)
			g_sequence_remove(
				g_sequence_iter_prev(g_sequence_get_end_iter(candidates)));
	}
}

GArray *find_calls(const struct profile *profile, guint max_calls, bool *pruned)
{
	struct call call = { { "all", 3 }, 0, profile_total(profile), 0, profile->stacks->len };
	struct frames *rests = g_new0(struct frames, call.end);
	g_autoptr(GSequence) candidates = g_sequence_new(g_free);
	GArray *calls = arena_array(sizeof(call));

	for_each_row(const struct profile_stack, stack, profile->stacks)
		rests[stack_nr] = stack->frames;
	for (;;) {
		g_array_append_val(calls, call);
		add_children(candidates, max_calls - calls->len + 1, (void *)profile->stacks->data,
			     rests, &call);
		*pruned = !g_sequence_is_empty(candidates);
		if (!*pruned || calls->len == max_calls)
			break;
		call = *(struct call *)g_sequence_get(g_sequence_get_begin_iter(candidates));
		g_sequence_remove(g_sequence_get_begin_iter(candidates));
	}
	g_free(rests);
	g_array_sort(calls, caller_first);
	return calls;
}
