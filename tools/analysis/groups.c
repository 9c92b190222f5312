// SPDX-License-Identifier: GPL-2.0
#include "analysis/groups.h"

struct groups groups_new(size_t entry_size)
{
	return (struct groups){
		.by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.entries = g_ptr_array_new_with_free_func(g_free),
		.entry_size = entry_size,
	};
}

void *groups_add(struct groups *groups, u64 ns, const char *format, ...)
{
	va_list args;
	u64 *entry;
	char *key;

	va_start(args, format);
	key = g_strdup_vprintf(format, args);
	va_end(args);

	entry = g_hash_table_lookup(groups->by_key, key);
	if (entry) {
		g_free(key);
	} else {
		entry = g_malloc0(groups->entry_size);
		g_hash_table_insert(groups->by_key, key, entry);
		g_ptr_array_add(groups->entries, entry);
	}
	*entry += ns;
	return entry;
}

static int larger_entry_first(const void *a, const void *b)
{
	return larger_first(**(const u64 *const *)a, **(const u64 *const *)b);
}

GPtrArray *groups_rank(struct groups *groups)
{
	g_hash_table_unref(groups->by_key);
	g_ptr_array_sort(groups->entries, larger_entry_first);
	return groups->entries;
}
