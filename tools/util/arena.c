// SPDX-License-Identifier: GPL-2.0
#include "util/util.h"

/* Small things share blocks of this size. With 0, a sanitizer sees each by itself. */
#ifndef ARENA_BLOCK
#define ARENA_BLOCK 65536
#endif

struct kept {
	void *thing;
	GDestroyNotify release;
};

static GArray *arena;
static GStringChunk *texts;
static size_t room; /* in the last block */

void *arena_keep(void *thing, GDestroyNotify release)
{
	arena = arena ?: g_array_new(false, false, sizeof(struct kept));
	add_row(arena, struct kept, thing, release);
	return thing;
}

void *arena_alloc(size_t size)
{
	static char *block;

	size = MAX((size + 7) / 8 * 8, 8);
	if (size > ARENA_BLOCK / 16)
		return arena_keep(g_malloc0(size), g_free);
	if (size > room) {
		block = arena_keep(g_malloc0(ARENA_BLOCK), g_free);
		room = ARENA_BLOCK;
	}
	room -= size;
	return block + room;
}

void arena_release(void)
{
	for_each_row(const struct kept, kept, arena)
		kept->release(kept->thing);
	g_clear_pointer(&arena, g_array_unref);
	g_clear_pointer(&texts, g_string_chunk_free);
	room = 0;
}

void arena_spare(void)
{
	static GSList *spared;

	spared = g_slist_prepend(g_slist_prepend(spared, g_steal_pointer(&arena)),
				 g_steal_pointer(&texts));
	room = 0;
}

GArray *arena_array(size_t element_size)
{
	return arena_keep(g_array_sized_new(false, true, element_size, 1),
			  (GDestroyNotify)g_array_unref);
}

GPtrArray *arena_list(void)
{
	return arena_keep(g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *arena_map(GHashFunc hash, GEqualFunc equal)
{
	return arena_keep(g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

static void free_string(void *string)
{
	g_string_free(string, true);
}

GString *arena_string(const char *start)
{
	return arena_keep(g_string_new(start), free_string);
}

const char *intern(const char *text)
{
	texts = texts ?: g_string_chunk_new(1 << 16);
	return g_string_chunk_insert_const(texts, text);
}

const char *intern_take(char *text)
{
	g_autofree char *taken = text;

	return intern(taken);
}

void *groups_find(const struct groups *groups, const char *name)
{
	return groups->by_name ? g_hash_table_lookup(groups->by_name, name) : NULL;
}

void *groups_add(struct groups *groups, size_t size, const char *name, u64 amount)
{
	struct sum *group = groups_find(groups, name);

	if (!groups->all)
		*groups = (struct groups){ arena_map(g_str_hash, g_str_equal), arena_list() };
	if (!group) {
		group = arena_alloc(size);
		group->name = intern(name);
		g_hash_table_insert(groups->by_name, (void *)group->name, group);
		g_ptr_array_add(groups->all, group);
	}
	group->sum += amount;
	return group;
}

static int larger_group_first(const void *a, const void *b)
{
	const struct sum *left = *(void *const *)a, *right = *(void *const *)b;

	return larger_first(left->sum, right->sum) ?: strcmp(left->name, right->name);
}

GPtrArray *groups_sort(const struct groups *groups, GCompareFunc compare)
{
	static GPtrArray none;

	if (groups->all)
		g_ptr_array_sort(groups->all, compare);
	return groups->all ?: &none;
}

GPtrArray *groups_rank(const struct groups *groups)
{
	return groups_sort(groups, larger_group_first);
}

static int larger_row_first(const void *a, const void *b, void *offset)
{
	return larger_first(*(u64 *)(a + (size_t)offset), *(u64 *)(b + (size_t)offset));
}

void rank_rows(GArray *rows, size_t offset)
{
	g_array_sort_with_data(rows, larger_row_first, (void *)offset);
}

void *row_up_to(const GArray *rows, u64 key)
{
	size_t size = g_array_get_element_size((GArray *)rows), low = 0;

	for (size_t high = rows->len; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (*(u64 *)(rows->data + middle * size) <= key)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? rows->data + (low - 1) * size : NULL;
}
