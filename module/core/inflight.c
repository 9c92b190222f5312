// SPDX-License-Identifier: GPL-2.0
#include "inflight.h"

/* Removals leave holes, so a miss scans this many; and misses are common. */
#define PROBES 16

int kst_inflight_init(struct kst_inflight *table, u32 count)
{
	table->mask = roundup_pow_of_two(count) - 1;
	table->keys = kst_alloc(table->mask + 1, sizeof(*table->keys));
	return table->keys ? 0 : -ENOMEM;
}

void kst_inflight_destroy(struct kst_inflight *table)
{
	kst_free(table->keys);
	table->keys = NULL;
}

static u32 nth_slot(const struct kst_inflight *table, const void *object, int n)
{
	return (kst_hash_slot(kst_hash_add(0, (unsigned long)object), table->mask) + n) &
	       table->mask;
}

int kst_inflight_find(const struct kst_inflight *table, const void *object)
{
	for (int n = 0; object && n < PROBES; n++) {
		u32 slot = nth_slot(table, object, n);

		if (READ_ONCE(table->keys[slot]) == (unsigned long)object)
			return slot;
	}
	return KST_NO_SLOT;
}

/* @object must not be in the table. KST_NO_SLOT if there is no room. */
int kst_inflight_add(struct kst_inflight *table, const void *object)
{
	for (int n = 0; n < PROBES; n++) {
		u32 slot = nth_slot(table, object, n);

		if (!READ_ONCE(table->keys[slot]) &&
		    !cmpxchg(&table->keys[slot], 0, (unsigned long)object))
			return slot;
	}
	return KST_NO_SLOT;
}

void kst_inflight_remove(struct kst_inflight *table, int slot)
{
	/* The last reads of the slot's content come before its next user's writes. */
	smp_store_release(&table->keys[slot], 0);
}
