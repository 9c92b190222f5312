// SPDX-License-Identifier: GPL-2.0
#include "user/symbols.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "binary/bounds.h"
#include "user/debuginfo.h"
#include "user/demangle.h"
#include "util/text.h"

#define MAX_MINI_BYTES (256 << 20)
#define MAX_INLINED 64

/* On x86, glibc gives no size to its loader's entry and its way back from a signal handler. */
static void give_size(const char *name, GElf_Addr *start, GElf_Xword *size)
{
	static const struct {
		const char *name;
		int before;
		int bytes;
	} known[] = { { "__restore_rt", 1, 10 }, { "_start", 0, 8 }, { "_dl_start_user", 0, 48 } };

	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (!strcmp(name, known[i].name)) {
			*start -= known[i].before;
			*size = known[i].bytes;
		}
	}
}

static int compare_symbols(const void *a, const void *b)
{
	const struct symbol *left = a, *right = b;

	return larger_first(right->start, left->start) ?: right->rank - left->rank;
}

void symbols_sort(GArray *symbols)
{
	g_array_sort(symbols, compare_symbols);
}

/* Of read, __read and __GI___libc_read, programmers know the first. */
static int rank_of(const char *name, const GElf_Sym *symbol)
{
	size_t underscores = 0;

	while (underscores < 9 && name[underscores] == '_')
		underscores++;
	return (int)underscores * 2000 + (GELF_ST_BIND(symbol->st_info) == STB_LOCAL) * 1000 +
	       (int)strnlen(name, 999);
}

/* What RLIMIT_DATA counts, and the stack. */
static u64 data_bytes(void)
{
	g_autofree char *text = NULL;
	char *cursor;
	u64 pages = 0;

	g_file_get_contents("/proc/self/statm", &text, NULL, NULL);
	cursor = text;
	for (int field = 0; cursor && field < 6; field++)
		pages = g_ascii_strtoull(cursor, &cursor, 10);
	return pages * getpagesize();
}

/* libdwfl unpacks MiniDebugInfo until it runs out of memory, and then does without. */
static int load_table(struct binary *binary)
{
	struct rlimit before, lower;
	int count;

	if (!elf_section_named(binary->elf, ".gnu_debugdata") || getrlimit(RLIMIT_DATA, &before))
		return dwfl_module_getsymtab(binary->module);
	lower = before;
	lower.rlim_cur = MIN(before.rlim_cur, data_bytes() + MAX_MINI_BYTES);
	setrlimit(RLIMIT_DATA, &lower);
	count = dwfl_module_getsymtab(binary->module);
	setrlimit(RLIMIT_DATA, &before);
	return count;
}

/* libdwfl's own search reads the whole table for each address. */
static GArray *read_table(struct binary *binary)
{
	GArray *symbols = g_array_new(false, false, sizeof(struct symbol));
	Dwfl_Module *module = binary->module;
	int count = load_table(binary);

	for (int i = 1; i < count; i++) {
		GElf_Word section;
		GElf_Addr start;
		GElf_Sym entry;
		const char *name =
			dwfl_module_getsym_info(module, i, &entry, &start, &section, NULL, NULL);

		if (name && !entry.st_size)
			give_size(name, &start, &entry.st_size);
		if (name && *name && entry.st_size && section != SHN_UNDEF &&
		    GELF_ST_TYPE(entry.st_info) != STT_OBJECT &&
		    GELF_ST_TYPE(entry.st_info) != STT_TLS) {
			struct symbol symbol = { start, entry.st_size, name,
						 rank_of(name, &entry) };

			g_array_append_val(symbols, symbol);
		}
	}
	symbols_sort(symbols);
	return symbols;
}

bool symbol_at(struct spot spot, struct symbol *symbol)
{
	struct binary *binary = spot.binary;
	u64 address = binary->elf ? binary_address(binary, spot.offset) : spot.offset;
	const struct symbol *all;
	guint low = 0, high;

	if (!binary->symbols && binary_module(binary))
		binary->symbols = read_table(binary);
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

	unit = address && debuginfo_has_dwarf(binary) ?
		       dwfl_module_addrdie(binary->module, address, &bias) :
		       NULL;
	/* The first call follows an inlined function to its definition; the second to its callers. */
	if (unit && dwarf_getscopes(unit, address - bias, &innermost) > 0)
		count = dwarf_getscopes_die(innermost, &scopes);
	while (count-- > 0 && names->len < MAX_INLINED)
		if (dwarf_tag(&scopes[count]) == DW_TAG_inlined_subroutine &&
		    name_of(&scopes[count]))
			g_ptr_array_add(names, (void *)name_of(&scopes[count]));
	free(innermost);
	free(scopes);
}

char *symbol_display(const char *name)
{
	g_autofree char *bare = g_strndup(name, strnlen(name, NAME_MAX_BYTES));

	/* A symbol's version, as in "read@@GLIBC_2.2.5", is not part of its name. */
	if (*bare && !strchr(bare, ' '))
		*strchrnul(bare + 1, '@') = '\0';
	return text_clean(g_strdelimit(g_strdup(demangle(bare) ?: bare), ";", '_'));
}
