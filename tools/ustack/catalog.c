// SPDX-License-Identifier: GPL-2.0
#include <kstall/columns.h>

#include "ustack/ustack.h"

#define FIRST_ID (KST_USER_LOST + 1)
/* Later frames get no name, so that the recording stays one that can be read. */
#define MAX_SYMBOL_BYTES (128 << 20)

static GHashTable *trace_ids, *file_ids;
static GHashTable *named; /* frames, as text */
static GString *files, *stacks, *symbols;

void catalog_begin(void)
{
	trace_ids = arena_map(NULL, NULL);
	file_ids = arena_map(NULL, NULL);
	named = arena_map(NULL, NULL);
	files = arena_string(
		"[user_files]\n#" KST_USER_FILE_COLUMNS(KST_COLUMN_NAME) "\n0 - [unmapped]\n");
	stacks = arena_string("[user_stacks]\n#" KST_USER_STACK_COLUMNS(KST_COLUMN_NAME) "\n");
	symbols = arena_string("[user_symbols]\n#" KST_USER_SYMBOL_COLUMNS(KST_COLUMN_NAME) "\n");
}

/* As the module escapes a path. */
static void append_last_field(GString *out, const char *text)
{
	for (const char *end = text + strnlen(text, NAME_MAX_BYTES); text < end; text++) {
		if (g_ascii_isgraph(*text) && *text != '\\' && *text != ';')
			g_string_append_c(out, *text);
		else
			say(out, "\\%03o", (guchar)*text);
	}
	g_string_append_c(out, '\n');
}

static guint file_id(struct binary *binary)
{
	guint id = GPOINTER_TO_UINT(g_hash_table_lookup(file_ids, binary));

	if (id)
		return id;
	id = KST_FIRST_FILE + g_hash_table_size(file_ids);
	g_hash_table_insert(file_ids, binary, GUINT_TO_POINTER(id));
	/* This also finds a build id that is not known yet. */
	symbols_read(binary);
	say(files, "%u %s ", id, binary->build_id ?: "-");
	append_last_field(files, binary->path);
	jit_name(binary);
	return id;
}

static void add_frame(struct spot spot)
{
	guint file = file_id(spot.binary);
	const char *frame = text_of("%u+0x%llx", file, spot.offset);
	const struct symbol *symbol;

	g_string_append(stacks, frame);
	if (!g_hash_table_add(named, (void *)frame) || symbols->len > MAX_SYMBOL_BYTES)
		return;
	symbol = symbol_at(spot);
	if (!symbol)
		return;
	say(symbols, "%u %llu %llu %llu ", file, spot.offset, symbol->start, symbol->size);
	append_last_field(symbols, symbol->name);
}

u64 catalog_id(const struct trace *trace)
{
	guint id = GPOINTER_TO_UINT(g_hash_table_lookup(trace_ids, trace));

	if (id)
		return id;
	id = FIRST_ID + g_hash_table_size(trace_ids);
	g_hash_table_insert(trace_ids, (void *)trace, GUINT_TO_POINTER(id));
	say(stacks, "%u 0 0 %d %s", id, trace->whole, trace->depth ? "" : "0+0x0\n");
	for (guint i = trace->depth; i--;) {
		add_frame(trace->spots[i]);
		g_string_append_c(stacks, i ? ';' : '\n');
	}
	return id;
}

void catalog_finish(GString *out)
{
	say(out, "%s%s%s", files->str, stacks->str, symbols->str);
}
