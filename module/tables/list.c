// SPDX-License-Identifier: GPL-2.0
/* The arrays that tables are put together in. */
#include <linux/bsearch.h>
#include <linux/sort.h>

#include "base/clock.h"
#include "view.h"

int kst_list_init(struct kst_list *list, size_t item_size, size_t room)
{
	*list = (struct kst_list){ kst_alloc(room, item_size), item_size, 0, room };
	return list->items ? 0 : -ENOMEM;
}

/* -ENODATA if @from was not collected. */
int kst_list_copy(struct kst_list *list, const struct kst_list *from)
{
	int err = from->item_size ? kst_list_init(list, from->item_size, from->count) : -ENODATA;

	if (err)
		return err;
	list->count = from->count;
	memcpy(list->items, from->items, from->count * from->item_size);
	return 0;
}

/* The list's room, or else twice as much: an open window's tables grow while they are read. */
int kst_list_make_room(struct kst_list *list)
{
	struct kst_list larger;

	if (list->count < list->room)
		return 0;
	if (kst_list_init(&larger, list->item_size, 2 * list->room))
		return -ENOMEM;
	larger.count = list->count;
	memcpy(larger.items, list->items, list->count * list->item_size);
	kst_free(list->items);
	*list = larger;
	return 0;
}

/* The list must have room. */
void *kst_list_add(struct kst_list *list)
{
	return kst_list_item(list, list->count++);
}

struct order {
	unsigned int first;
	unsigned int words;
	int sign;
};

static int compare(const void *left, const void *right, const void *data)
{
	const struct order *order = data;
	const u64 *a = left, *b = right;

	cond_resched();
	for (unsigned int i = order->first; i < order->first + order->words; i++)
		if (a[i] != b[i])
			return a[i] < b[i] ? -order->sign : order->sign;
	return 0;
}

/* Sorts entries of this shape by key, and adds up those that share one. */
void kst_list_merge(struct kst_list *list, struct kst_shape shape)
{
	struct order order = { 0, shape.keys, 1 };
	size_t kept = 0;
	void *item;

	sort_r(list->items, list->count, list->item_size, compare, NULL, &order);
	kst_list_for_each(item, list) {
		if (kept && !compare(kst_list_item(list, kept - 1), item, &order))
			kst_tally_merge(shape, kst_list_item(list, kept - 1), item);
		else
			memmove(kst_list_item(list, kept++), item, list->item_size);
	}
	list->count = kept;
}

struct search {
	const void *key;
	struct order order;
};

static int compare_to_key(const void *data, const void *item)
{
	const struct search *search = data;

	return compare(search->key, item, &search->order);
}

/* The item whose first @words are those of @key, in a list that has been merged. */
void *kst_list_find(const struct kst_list *list, const void *key, unsigned int words)
{
	struct search search = { key, { 0, words, 1 } };

	return bsearch(&search, list->items, list->count, list->item_size, compare_to_key);
}

/* The position of the first item whose first word is @word or more, in a list that has been merged. */
size_t kst_list_first_from(const struct kst_list *list, u64 word)
{
	size_t low = 0, high = list->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (*(u64 *)kst_list_item(list, middle) < word)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Sorts by the word at @offset, largest first. */
void kst_list_rank(struct kst_list *list, size_t offset)
{
	struct order order = { offset / sizeof(u64), 1, -1 };

	sort_r(list->items, list->count, list->item_size, compare, NULL, &order);
}

/* The same for a time in ns, leaving out the items that would weigh 0 us. */
void kst_list_rank_time(struct kst_list *list, size_t offset)
{
	kst_list_rank(list, offset);
	while (list->count && !kst_to_us(*(u64 *)(kst_list_item(list, list->count - 1) + offset)))
		list->count--;
}
