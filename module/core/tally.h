/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tally is a preallocated hash table from a key of a few words to a few
 * sums and maxima.
 *
 * The key's first word doubles as the entry's state: it is claimed with one
 * cmpxchg and published last. A writer that meets a half-made entry moves on
 * instead of waiting, since it may have interrupted that entry's maker, and a
 * search stops at the first free slot, even one that a removal left. So a key
 * can have two entries, and readers add them up.
 */
#ifndef KSTALL_CORE_TALLY_H
#define KSTALL_CORE_TALLY_H

#include "base.h"

#define KST_TALLY_FREE 0
#define KST_TALLY_BUSY U64_MAX
#define KST_TALLY_PROBES 32
#define KST_TALLY_END (~0u)

/* An entry is @keys words, then @sums, then @maxima. */
struct kst_shape {
	u8 keys;
	u8 sums;
	u8 maxima;
};

struct kst_tally {
	u64 *entries;
	u32 mask;
	u32 shift; /* leaves as many bits of a hash as the mask has */
	struct kst_shape shape;
	atomic_t used ____cacheline_aligned;
};

static inline unsigned int kst_shape_words(struct kst_shape shape)
{
	return shape.keys + shape.sums + shape.maxima;
}

static inline u64 *kst_tally_entry(const struct kst_tally *tally, u32 slot)
{
	return tally->entries + (size_t)slot * kst_shape_words(tally->shape);
}

static inline bool kst_tally_crowded(const struct kst_tally *tally)
{
	return (u32)atomic_read(&tally->used) > tally->mask / 2;
}

int kst_tally_init(struct kst_tally *tally, struct kst_shape shape, u32 slots);
void kst_tally_destroy(struct kst_tally *tally);
bool kst_tally_claim(struct kst_tally *tally, u64 *entry, const u64 *key);
const void *kst_tally_peek(const struct kst_tally *tally, const u64 *key);
void kst_tally_raise(atomic64_t *maximum, s64 value);
bool kst_tally_read(const struct kst_tally *tally, u32 slot, void *copy);
u32 kst_tally_next(const struct kst_tally *tally, u32 slot, void *copy);
void kst_tally_remove(struct kst_tally *tally, u32 slot);
void kst_tally_merge(struct kst_shape shape, void *into, const void *from);

/* Copies each entry in turn to @copy. Process context. */
#define kst_for_each_entry(tally, slot, copy)                                  \
	for (u32 slot = kst_tally_next(tally, 0, copy); slot != KST_TALLY_END; \
	     slot = kst_tally_next(tally, slot + 1, copy))

static __always_inline u32 kst_tally_home(const struct kst_tally *tally, struct kst_shape shape,
					  const u64 *key)
{
	u64 hash = 0;

	/* The analyzer can't see a structure's fields as words. */
#pragma GCC unroll 8
	for (int i = 0; i < shape.keys - 1; i++)
		hash = (hash + key[i]) * KST_GOLDEN; /* NOLINT(*.UndefinedBinary*) */
	return kst_hash_add(hash, key[shape.keys - 1]) >>
	       tally->shift; /* NOLINT(*.CallAndMessage) */
}

/* @key's entry if that is the first that a search would try, as most are. Any context. */
static __always_inline void *kst_tally_at_home(const struct kst_tally *tally,
					       struct kst_shape shape, const u64 *key)
{
	u64 *entry =
		tally->entries + (size_t)kst_tally_home(tally, shape, key) * kst_shape_words(shape);

	/* Pairs with the release in kst_tally_claim(). */
	if (unlikely(smp_load_acquire(&entry[0]) != key[0]))
		return NULL;
#pragma GCC unroll 8
	for (int i = 1; i < shape.keys; i++)
		if (unlikely(READ_ONCE(entry[i]) != key[i]))
			return NULL;
	if (!entry)
		__builtin_unreachable(); /* which spares callers the test */
	return entry;
}

/*
 * The sums of @key's entry, which is made if need be, or NULL if there is no
 * room. @shape is the tally's own, passed so that a constant unrolls the
 * loops. Any context.
 */
static __always_inline atomic64_t *kst_tally_find(struct kst_tally *tally, struct kst_shape shape,
						  const u64 *key)
{
	u32 slot = kst_tally_home(tally, shape, key);

	for (int probe = 0; probe < KST_TALLY_PROBES; probe++, slot = (slot + 1) & tally->mask) {
		u64 *entry = tally->entries + (size_t)slot * kst_shape_words(shape);
		/* Pairs with the release in kst_tally_claim(). */
		u64 first = smp_load_acquire(&entry[0]);
		bool found = first == key[0];

		for (int i = 1; found && i < shape.keys; i++)
			found = READ_ONCE(entry[i]) == key[i]; /* NOLINT(*.UndefinedBinary*) */
		if (likely(found) ||
		    (first == KST_TALLY_FREE && kst_tally_claim(tally, entry, key)))
			return (atomic64_t *)(entry + shape.keys);
	}
	return NULL;
}

/* Adds a whole @entry, key and values. False if there is no room. Any context. */
static __always_inline bool kst_tally_add(struct kst_tally *tally, struct kst_shape shape,
					  const void *entry)
{
	atomic64_t *values = kst_tally_find(tally, shape, entry);
	const u64 *amounts = (const u64 *)entry + shape.keys;
	int i;

	if (unlikely(!values))
		return false;
	for (i = 0; i < shape.sums; i++)
		if (amounts[i])
			atomic64_add(amounts[i], &values[i]);
	for (; i < shape.sums + shape.maxima; i++)
		if ((u64)atomic64_read(&values[i]) < amounts[i])
			kst_tally_raise(&values[i], amounts[i]);
	return true;
}

#endif
