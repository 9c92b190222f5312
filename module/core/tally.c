// SPDX-License-Identifier: GPL-2.0
#include "tally.h"

#define RAISE_TRIES 16

int kst_tally_init(struct kst_tally *tally, struct kst_shape shape, u32 slots)
{
	slots = roundup_pow_of_two(max(slots, 2u));
	tally->shape = shape;
	tally->mask = slots - 1;
	tally->shift = 64 - fls64(tally->mask);
	tally->entries = kst_alloc(slots, kst_shape_words(shape) * sizeof(u64));
	return tally->entries ? 0 : -ENOMEM;
}

void kst_tally_destroy(struct kst_tally *tally)
{
	kst_free(tally->entries);
}

bool kst_tally_claim(struct kst_tally *tally, u64 *entry, const u64 *key)
{
	if (cmpxchg(&entry[0], KST_TALLY_FREE, KST_TALLY_BUSY) != KST_TALLY_FREE)
		return false;
	for (int i = 1; i < tally->shape.keys; i++)
		WRITE_ONCE(entry[i], key[i]);
	/* Whoever sees the first word sees the whole key. */
	smp_store_release(&entry[0], key[0]);
	atomic_inc(&tally->used);
	return true;
}

/* @key's first entry, or NULL. Any context. */
const void *kst_tally_peek(const struct kst_tally *tally, const u64 *key)
{
	u32 slot = kst_tally_home(tally, tally->shape, key);

	for (int probe = 0; probe < KST_TALLY_PROBES; probe++, slot = (slot + 1) & tally->mask) {
		const u64 *entry = kst_tally_entry(tally, slot);
		/* Pairs with the release in kst_tally_claim(). */
		bool found = smp_load_acquire(&entry[0]) == key[0];

		for (int i = 1; found && i < tally->shape.keys; i++)
			found = READ_ONCE(entry[i]) == key[i];
		if (found)
			return entry;
	}
	return NULL;
}

/* Each failed try means that another writer raised the maximum just then. */
void kst_tally_raise(atomic64_t *maximum, s64 value)
{
	s64 seen = atomic64_read(maximum);

	for (int i = 0; i < RAISE_TRIES && seen < value; i++)
		seen = atomic64_cmpxchg(maximum, seen, value);
}

/* Copies the entry in @slot, if there is one. Not concurrently with a removal. */
bool kst_tally_read(const struct kst_tally *tally, u32 slot, void *copy)
{
	u64 *entry = kst_tally_entry(tally, slot);
	u64 *words = copy;

	/* Pairs with the release in kst_tally_claim(). */
	words[0] = smp_load_acquire(&entry[0]);
	if (words[0] == KST_TALLY_FREE || words[0] == KST_TALLY_BUSY)
		return false;
	for (unsigned int i = 1; i < kst_shape_words(tally->shape); i++)
		words[i] = READ_ONCE(entry[i]);
	return true;
}

/* Copies the first entry from @slot on, and returns its slot or KST_TALLY_END. */
u32 kst_tally_next(const struct kst_tally *tally, u32 slot, void *copy)
{
	for (; tally->entries && slot <= tally->mask; slot++) {
		kst_relax(slot);
		if (kst_tally_read(tally, slot, copy))
			return slot;
	}
	return KST_TALLY_END;
}

/* Only for a key that no writer uses any more. One remover at a time. */
void kst_tally_remove(struct kst_tally *tally, u32 slot)
{
	u64 *entry = kst_tally_entry(tally, slot);

	for (unsigned int i = tally->shape.keys; i < kst_shape_words(tally->shape); i++)
		WRITE_ONCE(entry[i], 0);
	/* The next owner finds zeroed values. */
	smp_store_release(&entry[0], KST_TALLY_FREE);
	atomic_dec(&tally->used);
}

/* Adds the values of one private copy of an entry to another's. */
void kst_tally_merge(struct kst_shape shape, void *into, const void *from)
{
	const u64 *amounts = (const u64 *)from + shape.keys;
	u64 *values = (u64 *)into + shape.keys;

	for (int i = 0; i < shape.sums + shape.maxima; i++)
		values[i] = i < shape.sums ? values[i] + amounts[i] : max(values[i], amounts[i]);
}
