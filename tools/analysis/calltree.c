// SPDX-License-Identifier: GPL-2.0
#include "analysis/calltree.h"

#include <string.h>

struct builder {
	const struct profile_stack *stacks;
	struct calltree *tree;
	GSequence *candidates; /* heaviest first */
};

static int heavier_call_first(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
	const struct call *left = a, *right = b;

	return heavier_first(left->weight, right->weight) ?: left->depth - right->depth;
}

static struct call *add_call(struct builder *builder, struct call call)
{
	struct call *added;

	for (guint i = call.first; i < call.end; i++) {
		call.weight += builder->stacks[i].weight;
		call.before += builder->stacks[i].before;
		call.by_reason[builder->stacks[i].reason] += builder->stacks[i].weight;
	}
	added = g_memdup2(&call, sizeof(call));
	g_ptr_array_add(builder->tree->calls, added);
	g_sequence_insert_sorted(builder->candidates, added, heavier_call_first, NULL);
	return added;
}

static bool starts_with_frame(const char *frames, const char *name, size_t length)
{
	return !strncmp(frames, name, length) &&
	       (!frames[length] || frames[length] == *FRAME_SEPARATOR);
}

static void add_children(struct builder *builder, struct call *parent)
{
	const struct profile_stack *stacks = builder->stacks;
	struct call **link = &parent->first_child;
	size_t offset = parent->next_offset;
	guint i = parent->first;

	/* A stack that ends in the parent sorts first. */
	if (offset && !stacks[i].frames[offset - 1])
		i++;

	while (i < parent->end) {
		const char *name = stacks[i].frames + offset;
		size_t length = strcspn(name, FRAME_SEPARATOR);
		struct call child = {
			.name = name,
			.name_length = (int)length,
			.depth = parent->depth + 1,
			.first = i,
			.next_offset = offset + length + 1,
		};

		while (i < parent->end &&
		       starts_with_frame(stacks[i].frames + offset, name, length))
			i++;
		child.end = i;
		*link = add_call(builder, child);
		link = &(*link)->next_sibling;
	}
}

struct calltree *calltree_new(const struct profile *profile, size_t max_calls)
{
	struct call root = { .name = "all", .name_length = 3, .end = profile->stacks->len };
	struct calltree *tree = g_new0(struct calltree, 1);
	struct builder builder = { (void *)profile->stacks->data, tree, g_sequence_new(NULL) };

	tree->calls = g_ptr_array_new_with_free_func(g_free);
	tree->root = add_call(&builder, root);
	for (size_t kept = 0; kept < max_calls && !g_sequence_is_empty(builder.candidates);
	     kept++) {
		GSequenceIter *heaviest = g_sequence_get_begin_iter(builder.candidates);
		struct call *call = g_sequence_get(heaviest);

		g_sequence_remove(heaviest);
		call->kept = true;
		add_children(&builder, call);
	}
	tree->pruned = !g_sequence_is_empty(builder.candidates);
	g_sequence_free(builder.candidates);
	return tree;
}

void calltree_free(struct calltree *tree)
{
	g_ptr_array_unref(tree->calls);
	g_free(tree);
}
