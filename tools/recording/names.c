// SPDX-License-Identifier: GPL-2.0
#include "recording/names.h"

#include <string.h>

#include "symbols/symbols.h"
#include "util/message.h"
#include "util/text.h"

/* Names are repeated in each stack. Past this, a stack is shown by its leaf. */
#define MAX_TEXT_BYTES (256 << 20)

struct user_names {
	GHashTable *functions; /* of struct known */
	GHashTable *texts; /* by stack */
	GStringChunk *strings;
	size_t text_bytes;
};

struct known {
	struct user_frame frame;
	struct user_function function;
};

static bool shows_inlined;

void user_names_configure(const char *sysroot, bool inlined)
{
	shows_inlined = inlined;
	if (!sysroot)
		return;
	if (!g_file_test(sysroot, G_FILE_TEST_IS_DIR))
		die("%s is not a directory; give --sysroot a copy of the recorded machine's /",
		    sysroot);
	binaries_set_sysroot(sysroot);
}

static guint hash_frame(const void *pointer)
{
	const struct user_frame *frame = pointer;

	return (guint)(frame->offset + frame->file->id * 2654435761U);
}

static gboolean same_frame(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(struct user_frame));
}

static struct user_names *names_of(const struct recording *recording)
{
	struct user_names *names = recording->user->names;

	if (names)
		return names;
	names = g_new0(struct user_names, 1);
	names->functions = g_hash_table_new_full(hash_frame, same_frame, g_free, NULL);
	names->texts = g_hash_table_new(NULL, NULL);
	names->strings = g_string_chunk_new(1 << 16);
	recording->user->names = names;
	return names;
}

void user_names_free(struct user_names *names)
{
	g_hash_table_unref(names->functions);
	g_hash_table_unref(names->texts);
	g_string_chunk_free(names->strings);
	g_free(names);
}

/* Frees @text. */
static const char *keep(struct user_names *names, char *text)
{
	const char *kept = g_string_chunk_insert_const(names->strings, text);

	g_free(text);
	return kept;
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

static char *with_inlined(const char *name, struct user_frame frame)
{
	GString *text = g_string_new(name);

	symbols_inlined_at(local_spot(frame), text);
	return g_string_free(text, false);
}

static char *nameless(struct user_frame frame)
{
	g_autofree char *file = g_path_get_basename(frame.file->path);

	return g_strdup_printf("%s+0x%llx", text_clean(g_strdelimit(file, "; ", '_')),
			       frame.offset);
}

static struct user_function look_up(const struct recording *recording, struct user_frame frame)
{
	const struct user_symbol *recorded = user_symbol_find(recording, frame);
	g_autofree char *name = recorded ? text_unescape(recorded->escaped_name) : NULL;
	struct user_names *names = names_of(recording);
	struct user_function function;
	struct symbol symbol = {};

	if (recorded)
		symbol = (struct symbol){ recorded->start, recorded->size, name, 0 };
	else
		symbol_at(local_spot(frame), &symbol);
	function.name = keep(names, symbol.size ? symbol_display(symbol.name) : nameless(frame));
	function.frames = shows_inlined ? keep(names, with_inlined(function.name, frame)) :
					  function.name;
	function.start = symbol.start;
	function.size = symbol.size;
	return function;
}

const struct user_function *user_function_at(const struct recording *recording,
					     struct user_frame frame)
{
	GHashTable *functions = names_of(recording)->functions;
	struct known *known = g_hash_table_lookup(functions, &frame);

	if (!known) {
		known = g_new(struct known, 1);
		*known = (struct known){ frame, look_up(recording, frame) };
		g_hash_table_add(functions, known);
	}
	return &known->function;
}

guint user_stack_sound_depth(const struct user_stack *stack)
{
	guint depth = 0;

	while (depth < stack->depth && stack->frames[depth].file->id != KST_FILE_UNMAPPED)
		depth++;
	return depth;
}

static char *spell(const struct recording *recording, const struct user_stack *stack)
{
	guint depth = user_stack_sound_depth(stack);
	struct user_names *names = names_of(recording);
	GString *text;

	if (names->text_bytes > MAX_TEXT_BYTES)
		depth = MIN(depth, 1);
	if (!depth)
		return g_strdup(stack->depth ? "[unmapped]" : "[lost]");
	text = g_string_new(stack->whole && depth == stack->depth ? "" : TRUNCATED_FRAME ";");
	while (depth--) {
		g_string_append(text, user_function_at(recording, stack->frames[depth])->frames);
		g_string_append(text, depth ? ";" : "");
	}
	names->text_bytes += text->len;
	return g_string_free(text, false);
}

const char *user_stack_text(const struct recording *recording, const struct user_stack *stack)
{
	struct user_names *names;

	if (!stack)
		return NULL;
	names = names_of(recording);
	if (!g_hash_table_contains(names->texts, stack))
		g_hash_table_insert(names->texts, (void *)stack,
				    (void *)keep(names, spell(recording, stack)));
	return g_hash_table_lookup(names->texts, stack);
}

char *whole_stack_text(const struct recording *recording, const struct user_stack *user,
		       const struct stack *kernel)
{
	if (!user)
		return g_strdup(kernel->frames);
	if (!strcmp(kernel->frames, "[user]"))
		return g_strdup(user_stack_text(recording, user));
	return g_strconcat(user_stack_text(recording, user), ";", kernel->frames, NULL);
}
