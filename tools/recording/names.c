// SPDX-License-Identifier: GPL-2.0
/* Spells out a recording's user stacks. */
#include "recording/recording.h"
#include "symbols/symbols.h"

/* Names are repeated in each stack. Past this, a stack is shown by its leaf. */
#define MAX_TEXT_BYTES (256 << 20)

static bool shows_inlined;

void user_names_configure(const char *directory, bool inlined)
{
	shows_inlined = inlined;
	if (directory && !g_file_test(directory, G_FILE_TEST_IS_DIR))
		die("%s is not a directory; give --sysroot a copy of the recorded machine's /",
		    directory);
	sysroot = directory ? g_canonicalize_filename(directory, NULL) : "";
}

static struct spot local_spot(struct user_frame frame)
{
	struct user_file *file = frame.file;

	if (!file->binary) {
		file->binary = binary_new(file->path, file->build_id);
		binary_find(file->binary);
	}
	return (struct spot){ file->binary, frame.offset };
}

const char *user_file_label(const struct user_file *file)
{
	return intern_take(text_clean(g_strdelimit(g_path_get_basename(file->path), "; ", '_')));
}

static void look_up(struct user_function *function, struct user_frame frame)
{
	struct symbol symbol = { function->start, function->size, NULL, 0 };
	g_autoptr(GString) frames = NULL;

	if (function->recorded)
		symbol.name = text_unescape(function->recorded);
	else
		symbol = *(symbol_at(local_spot(frame)) ?: &symbol);
	function->start = symbol.start;
	function->size = symbol.size;
	if (symbol.size)
		function->name = intern_take(symbol_display(symbol.name));
	else
		function->name = text_of("%s+0x%llx", user_file_label(frame.file), frame.offset);
	frames = g_string_new(function->name);
	if (shows_inlined)
		symbols_inlined_at(local_spot(frame), frames);
	function->frames = intern(frames->str);
}

const struct user_function *user_function_at(struct user_frame frame)
{
	void *key = GSIZE_TO_POINTER(frame.offset);
	struct user_function *function = g_hash_table_lookup(frame.file->functions, key);

	if (!function) {
		function = arena_new(struct user_function, 1);
		g_hash_table_insert(frame.file->functions, key, function);
	}
	if (!function->name)
		look_up(function, frame);
	return function;
}

struct user_frame user_frame_at(const struct user_stack *stack, guint i, u64 leaf)
{
	struct user_frame frame = stack->frames[i];

	if (!i && leaf)
		frame.offset = (frame.offset & ~KST_LEAF_MASK) | leaf;
	return frame;
}

/* All but the leaf, which differs among the samples that share the stack. */
static const char *spell_callers(const struct user_stack *stack)
{
	static size_t text_bytes;
	guint depth = text_bytes > MAX_TEXT_BYTES ? 1 : stack->sound_depth;
	GString *text = g_string_new(stack->whole && depth == stack->depth ? "" : "[truncated]");

	while (--depth)
		g_string_append(g_string_append(text, text->len ? ";" : ""),
				user_function_at(stack->frames[depth])->frames);
	text_bytes += text->len;
	return intern_take(g_string_free(text, false));
}

const char **stack_parts(const char **parts, struct user_stack *user, u64 leaf,
			 const struct stack *kernel)
{
	if (user && user->sound_depth) {
		user->callers = user->callers ?: spell_callers(user);
		if (*user->callers)
			*parts++ = user->callers;
		*parts++ = user_function_at(user_frame_at(user, 0, leaf))->frames;
	} else if (user) {
		*parts++ = user->depth ? "[unmapped]" : "[lost]";
	}
	if (kernel && (!user || strcmp(kernel->frames, "[user]") != 0))
		*parts++ = kernel->frames;
	*parts = NULL;
	return parts;
}
