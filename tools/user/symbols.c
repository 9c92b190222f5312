// SPDX-License-Identifier: GPL-2.0
#include "user/symbols.h"

#include <dwarf.h>
#include <fcntl.h>
#include <libiberty/demangle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/text.h"

#define MAX_JIT_MAP_BYTES (256 << 20)

static int compare_symbols(const void *a, const void *b)
{
	const struct symbol *left = a, *right = b;

	return larger_first(right->start, left->start) ?: right->rank - left->rank;
}

/* Of read, __read and __GI___libc_read, programmers know the first. */
static int rank_of(const char *name, const GElf_Sym *symbol)
{
	return (int)MIN(strspn(name, "_"), 9) * 2000 +
	       (GELF_ST_BIND(symbol->st_info) == STB_LOCAL) * 1000 + (int)strnlen(name, 999);
}

/* libdwfl's own search reads the whole table for each address. */
static GArray *read_table(Dwfl_Module *module)
{
	GArray *symbols = g_array_new(false, false, sizeof(struct symbol));
	int count = dwfl_module_getsymtab(module);

	for (int i = 1; i < count; i++) {
		GElf_Word section;
		GElf_Addr start;
		GElf_Sym entry;
		const char *name =
			dwfl_module_getsym_info(module, i, &entry, &start, &section, NULL, NULL);

		if (name && *name && entry.st_size && section != SHN_UNDEF &&
		    GELF_ST_TYPE(entry.st_info) != STT_OBJECT &&
		    GELF_ST_TYPE(entry.st_info) != STT_TLS) {
			struct symbol symbol = { start, entry.st_size, name,
						 rank_of(name, &entry) };

			g_array_append_val(symbols, symbol);
		}
	}
	g_array_sort(symbols, compare_symbols);
	return symbols;
}

bool symbol_at(struct spot spot, struct symbol *symbol)
{
	struct binary *binary = spot.binary;
	u64 address = binary->elf ? binary_address(binary, spot.offset) : spot.offset;
	const struct symbol *all;
	guint low = 0, high;

	if (!binary->symbols && binary_module(binary))
		binary->symbols = read_table(binary->module);
	if (!binary->symbols)
		return false;

	all = (void *)binary->symbols->data;
	for (high = binary->symbols->len; low < high;) {
		guint middle = low + (high - low) / 2;

		if (all[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || address - all[low - 1].start >= all[low - 1].size)
		return false;
	*symbol = all[low - 1];
	symbol->start += spot.offset - address;
	return true;
}

static const char *name_of(Dwarf_Die *function)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute)) ?:
		       dwarf_diename(function);
}

void symbols_inlined_at(struct spot spot, GPtrArray *names)
{
	struct binary *binary = spot.binary;
	u64 address = binary_address(binary, spot.offset);
	Dwarf_Die *unit, *innermost = NULL, *scopes = NULL;
	Dwarf_Addr bias;
	int count = 0;

	unit = address && binary_module(binary) ?
		       dwfl_module_addrdie(binary->module, address, &bias) :
		       NULL;
	/* The first call follows an inlined function to its definition; the second to its callers. */
	if (unit && dwarf_getscopes(unit, address - bias, &innermost) > 0)
		count = dwarf_getscopes_die(innermost, &scopes);
	while (count-- > 0)
		if (dwarf_tag(&scopes[count]) == DW_TAG_inlined_subroutine &&
		    name_of(&scopes[count]))
			g_ptr_array_add(names, (void *)name_of(&scopes[count]));
	free(innermost);
	free(scopes);
}

/* The file is a program's, in a directory that anyone can write to. */
static FILE *open_jit_map(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
	struct stat info;

	if (fd < 0)
		return NULL;
	if (!fstat(fd, &info) && S_ISREG(info.st_mode) && info.st_size <= MAX_JIT_MAP_BYTES)
		return fdopen(fd, "r");
	close(fd);
	return NULL;
}

/* Each line is "START SIZE NAME". Of two for one address, the later counts. */
void symbols_read_jit(struct binary *binary, const char *path)
{
	FILE *file = binary->symbols ? NULL : open_jit_map(path);
	g_autofree char *line = NULL;
	size_t room = 0;

	if (!file)
		return;
	binary->symbols = g_array_new(false, false, sizeof(struct symbol));
	while (getline(&line, &room, file) > 0) {
		struct symbol symbol = { .rank = -(int)binary->symbols->len };
		char *rest;

		symbol.start = g_ascii_strtoull(line, &rest, 16);
		symbol.size = g_ascii_strtoull(rest, &rest, 16);
		if (!symbol.size || !g_ascii_isspace(*rest) || !*g_strstrip(rest))
			continue;
		symbol.name = g_strdup(rest);
		g_array_append_val(binary->symbols, symbol);
	}
	fclose(file);
	g_array_sort(binary->symbols, compare_symbols);
}

char *symbol_display(const char *name)
{
	/* A symbol's version, as in "read@@GLIBC_2.2.5", is not part of its name. */
	g_autofree char *bare = g_strndup(
		name, !*name || strchr(name, ' ') ? strlen(name) : strcspn(name + 1, "@") + 1);
	char *text = cplus_demangle(bare, DMGL_AUTO | DMGL_ANSI) ?: g_steal_pointer(&bare);

	return text_clean(g_strdelimit(text, ";", '_'));
}
