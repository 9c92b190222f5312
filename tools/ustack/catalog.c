// SPDX-License-Identifier: GPL-2.0
#include "ustack/catalog.h"

#include <kstall/user.h>
#include <string.h>

#include "ustack/spaces.h"
#include "symbols/symbols.h"

#define FIRST_ID (KST_USER_LOST + 1)
/* Later frames get no name, so that the recording stays one that can be read. */
#define MAX_SYMBOL_BYTES (128 << 20)

struct catalog {
	GHashTable *trace_ids;
	GHashTable *file_ids;
	GHashTable *named; /* frames, as text */
	GString *files;
	GString *stacks;
	GString *symbols;
};

struct catalog *catalog_new(void)
{
	struct catalog *catalog = g_new(struct catalog, 1);

	*catalog = (struct catalog){
		.trace_ids = g_hash_table_new(NULL, NULL),
		.file_ids = g_hash_table_new(NULL, NULL),
		.named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.files = g_string_new("[user_files]\n# file_id build_id path\n0 - [unmapped]\n"),
		.stacks =
			g_string_new("[user_stacks]\n# user_stack_id tgid seen_ns whole frames\n"),
		.symbols = g_string_new("[user_symbols]\n# file_id offset start size name\n"),
	};
	return catalog;
}

/* As the module escapes a path. */
static void append_last_field(GString *out, const char *text)
{
	for (const char *end = text + strnlen(text, NAME_MAX_BYTES); text < end; text++) {
		if (g_ascii_isgraph(*text) && *text != '\\' && *text != ';')
			g_string_append_c(out, *text);
		else
			g_string_append_printf(out, "\\%03o", (guchar)*text);
	}
	g_string_append_c(out, '\n');
}

static guint file_id(struct catalog *catalog, struct binary *binary)
{
	guint id = GPOINTER_TO_UINT(g_hash_table_lookup(catalog->file_ids, binary));

	if (id)
		return id;
	id = KST_FIRST_FILE + g_hash_table_size(catalog->file_ids);
	g_hash_table_insert(catalog->file_ids, binary, GUINT_TO_POINTER(id));
	/* This also finds a build id that is not known yet. */
	symbols_read(binary);
	g_string_append_printf(catalog->files, "%u %s ", id, binary->build_id ?: "-");
	append_last_field(catalog->files, binary->path);
	spaces_name_jit(binary);
	return id;
}

static void add_frame(struct catalog *catalog, struct spot spot)
{
	guint file = file_id(catalog, spot.binary);
	char *frame = g_strdup_printf("%u+0x%llx", file, spot.offset);
	struct symbol symbol;

	g_string_append(catalog->stacks, frame);
	if (!g_hash_table_add(catalog->named, frame) || catalog->symbols->len > MAX_SYMBOL_BYTES ||
	    !symbol_at(spot, &symbol))
		return;
	g_string_append_printf(catalog->symbols, "%u %llu %llu %llu ", file, spot.offset,
			       symbol.start, symbol.size);
	append_last_field(catalog->symbols, symbol.name);
}

u64 catalog_id(struct catalog *catalog, const struct trace *trace)
{
	guint id = GPOINTER_TO_UINT(g_hash_table_lookup(catalog->trace_ids, trace));

	if (id)
		return id;
	id = FIRST_ID + g_hash_table_size(catalog->trace_ids);
	g_hash_table_insert(catalog->trace_ids, (void *)trace, GUINT_TO_POINTER(id));
	g_string_append_printf(catalog->stacks, "%u 0 0 %d %s", id, trace->whole,
			       trace->depth ? "" : "0+0x0\n");
	for (guint i = trace->depth; i--;) {
		add_frame(catalog, trace->spots[i]);
		g_string_append_c(catalog->stacks, i ? ';' : '\n');
	}
	return id;
}

void catalog_finish(struct catalog *catalog, GString *out)
{
	GString *sections[] = { catalog->files, catalog->stacks, catalog->symbols };

	for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
		g_string_append(out, sections[i]->str);
		g_string_free(sections[i], true);
	}
	g_hash_table_unref(catalog->trace_ids);
	g_hash_table_unref(catalog->file_ids);
	g_hash_table_unref(catalog->named);
	g_free(catalog);
}
