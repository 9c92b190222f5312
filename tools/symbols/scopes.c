// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the DWARF entries that cover an address. libdw's own search needs .debug_aranges, which
 * Clang leaves out, and it looks neither into namespaces nor across the units of an LTO build.
 */
#include <dwarf.h>

#include "symbols/symbols.h"

#define MAX_NESTING 256

struct span {
	u64 start, end;
	Dwarf_Die entry;
};

/* Sorted spans: those of the units by their file, and those of the functions by their unit. */
static GHashTable *indexes;

static int earlier_first(const void *a, const void *b)
{
	return larger_first(((const struct span *)b)->start, ((const struct span *)a)->start);
}

static void add_spans(GArray *spans, Dwarf_Die *entry)
{
	Dwarf_Addr base, start, end;

	/* Code that the linker has dropped starts at 0. */
	for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;)
		if (start && start < end)
			add_row(spans, struct span, start, end, *entry);
}

static void add_units(GArray *spans, void *dwarf)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die entry;

	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &entry, NULL))
		add_spans(spans, &entry);
}

static void add_functions(GArray *spans, void *unit)
{
	Dwarf_Die path[MAX_NESTING];
	int depth = dwarf_child(unit, path) ? -1 : 0;

	while (depth >= 0) {
		if (dwarf_tag(&path[depth]) == DW_TAG_subprogram)
			add_spans(spans, &path[depth]);
		if (depth + 1 < MAX_NESTING && !dwarf_child(&path[depth], &path[depth + 1]))
			depth++;
		else
			while (depth >= 0 && dwarf_siblingof(&path[depth], &path[depth]))
				depth--;
	}
}

static Dwarf_Die *look_up(void *key, void (*fill)(GArray *spans, void *from), void *from, u64 pc)
{
	struct span *span;
	GArray *spans;

	indexes = indexes ?: g_hash_table_new(NULL, NULL);
	spans = g_hash_table_lookup(indexes, key);
	if (!spans) {
		spans = g_array_new(false, false, sizeof(*span));
		fill(spans, from);
		g_array_sort(spans, earlier_first);
		g_hash_table_insert(indexes, key, spans);
	}
	span = row_up_to(spans, pc);
	return span && pc < span->end ? &span->entry : NULL;
}

Dwarf_Die *scopes_unit(struct binary *binary, u64 *address)
{
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(binary->module, &bias);

	*address -= bias;
	return look_up(dwarf, add_units, dwarf, *address);
}

/* Moves from @scope to its child that covers @pc. */
static bool descend(Dwarf_Die *scope, u64 pc)
{
	for (int ended = dwarf_child(scope, scope); !ended; ended = dwarf_siblingof(scope, scope))
		if (dwarf_haspc(scope, pc) > 0)
			return true;
	return false;
}

void scopes_list_inlined(struct binary *binary, u64 address, GString *names)
{
	Dwarf_Die *unit = scopes_unit(binary, &address), *function, scope;
	Dwarf_Attribute attribute;

	function = unit ? look_up(unit->addr, add_functions, unit, address) : NULL;
	if (!function)
		return;
	for (scope = *function; descend(&scope, address);) {
		const char *name =
			dwarf_formstring(dwarf_attr_integrate(&scope, DW_AT_linkage_name, &attribute)) ?:
				dwarf_diename(&scope);

		if (name && dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
			say(names, "%.*s\n", NAME_MAX_BYTES, name);
	}
}
