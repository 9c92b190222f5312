// SPDX-License-Identifier: GPL-2.0
#include "recording/user.h"

#include <stdlib.h>
#include <string.h>

#include "recording/rows.h"
#include "recording/names.h"
#include "util/message.h"
#include "util/text.h"

static const struct column file_columns[] = {
	{ "file_id", COLUMN_U64, offsetof(struct user_file, id) },
	{ "build_id", COLUMN_TEXT, offsetof(struct user_file, build_id) },
	{ "path", COLUMN_TEXT, offsetof(struct user_file, escaped_path) },
	{},
};

static const struct column stack_columns[] = {
	{ "user_stack_id", COLUMN_U64, offsetof(struct user_stack, id) },
	{ "tgid", COLUMN_U64, offsetof(struct user_stack, tgid) },
	{ "seen_ns", COLUMN_U64, offsetof(struct user_stack, seen_ns) },
	{ "whole", COLUMN_U64, offsetof(struct user_stack, whole) },
	{ "frames", COLUMN_TEXT, offsetof(struct user_stack, frames_text) },
	{},
};

static const struct column symbol_columns[] = {
	{ "file_id", COLUMN_U64, offsetof(struct user_symbol, file_id) },
	{ "offset", COLUMN_U64, offsetof(struct user_symbol, offset) },
	{ "start", COLUMN_U64, offsetof(struct user_symbol, start) },
	{ "size", COLUMN_U64, offsetof(struct user_symbol, size) },
	{ "name", COLUMN_TEXT, offsetof(struct user_symbol, escaped_name) },
	{},
};

static int compare_symbols(const void *a, const void *b)
{
	const struct user_symbol *left = a, *right = b;

	return larger_first(left->file_id, right->file_id) ?:
		       larger_first(left->offset, right->offset);
}

static bool read_frames(struct user_stacks *user, struct user_stack *stack, GError **error)
{
	char *text = (char *)stack->frames_text;
	guint depth = 1;

	for (const char *at = text; (at = strchr(at, ';')); at++)
		if (++depth > USER_MAX_DEPTH)
			return fail(error,
				    "a user stack has more than the limit of %d frames" DAMAGED,
				    USER_MAX_DEPTH);
	stack->frames = g_new(struct user_frame, depth);
	stack->depth = depth;
	while (depth--) {
		struct user_frame *frame = &stack->frames[depth];

		frame->file = find_by_key(user->files, g_ascii_strtoull(text, &text, 10));
		if (!frame->file || !g_str_has_prefix(text, "+0x"))
			break;
		frame->offset = g_ascii_strtoull(text + 1, &text, 16);
		if (*text++ != (depth ? ';' : '\0'))
			break;
		if (!depth)
			return true;
	}
	return fail(error, "user stack %llu has a frame that is in no known file" DAMAGED,
		    stack->id);
}

static void free_completed(void *stack)
{
	g_free(((struct user_stack *)stack)->frames);
	g_free(stack);
}

bool user_stacks_read(struct recording *recording, GError **error)
{
	struct user_stacks *user = g_new0(struct user_stacks, 1);
	struct snapshot *snapshot = recording->snapshot;
	struct user_stack *stack;
	struct user_file *file;

	recording->user = user;
	user->files = g_array_new(false, false, sizeof(struct user_file));
	user->stacks = g_array_new(false, false, sizeof(struct user_stack));
	user->symbols = g_array_new(false, false, sizeof(struct user_symbol));
	user->completed = g_hash_table_new_full(NULL, NULL, NULL, free_completed);
	if (!snapshot_read(snapshot, "user_files", file_columns, user->files, error) ||
	    !sort_by_key(user->files, "file_id", error) ||
	    !snapshot_read(snapshot, "user_stacks", stack_columns, user->stacks, error) ||
	    !sort_by_key(user->stacks, "user_stack_id", error) ||
	    !snapshot_read(snapshot, "user_symbols", symbol_columns, user->symbols, error))
		return false;
	g_array_sort(user->symbols, compare_symbols);

	for_each_row(file, user->files) {
		file->path = text_unescape(file->escaped_path);
		if (!strcmp(file->build_id, "-"))
			file->build_id = NULL;
	}
	for_each_row(stack, user->stacks)
		if (!read_frames(user, stack, error))
			return false;
	return true;
}

void user_stacks_free(struct user_stacks *user)
{
	const struct user_stack *stack;
	const struct user_file *file;

	for_each_row(file, user->files)
		g_free(file->path);
	for_each_row(stack, user->stacks)
		g_free(stack->frames);
	g_array_unref(user->files);
	g_array_unref(user->stacks);
	g_array_unref(user->symbols);
	g_hash_table_unref(user->completed);
	g_clear_pointer(&user->names, user_names_free);
	g_free(user);
}

const struct user_stack *user_stack_find(const struct recording *recording, u64 id)
{
	return id > KST_USER_LOST ? find_by_key(recording->user->stacks, id) : NULL;
}

bool link_user_stack(const struct recording *recording, u64 id, const struct user_stack **stack,
		     GError **error)
{
	static const struct user_stack lost = { .id = KST_USER_LOST };

	*stack = id == KST_USER_LOST ? &lost : user_stack_find(recording, id);
	return *stack || id == KST_USER_NONE ||
	       fail(error, "a row has the unknown user_stack_id %llu" DAMAGED, id);
}

const struct user_stack *user_stack_at(const struct recording *recording,
				       const struct user_stack *stack, u64 ip)
{
	const struct user_stack *first = (void *)recording->user->stacks->data;
	struct user_stack *completed;
	void *key;

	if (!stack || !stack->depth || !((stack->frames[0].offset ^ ip) & KST_LEAF_MASK))
		return stack;
	key = GSIZE_TO_POINTER((stack - first) * (KST_LEAF_MASK + 1) + (ip & KST_LEAF_MASK));
	completed = g_hash_table_lookup(recording->user->completed, key);
	if (completed)
		return completed;

	completed = g_memdup2(stack, sizeof(*stack));
	completed->frames = g_memdup2(stack->frames, stack->depth * sizeof(*stack->frames));
	completed->frames[0].offset ^= (stack->frames[0].offset ^ ip) & KST_LEAF_MASK;
	g_hash_table_insert(recording->user->completed, key, completed);
	return completed;
}

const struct user_symbol *user_symbol_find(const struct recording *recording,
					   struct user_frame frame)
{
	struct user_symbol key = { .file_id = frame.file->id, .offset = frame.offset };
	const GArray *symbols = recording->user->symbols;

	if (!symbols->len)
		return NULL;
	return bsearch(&key, symbols->data, symbols->len, sizeof(key), compare_symbols);
}
