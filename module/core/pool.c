// SPDX-License-Identifier: GPL-2.0
#include "pool.h"

#define TRIES_PER_WORD 4
/* A run may fit nowhere. The next search goes on where this one gave up. */
#define WORDS_FOR_A_RUN 256u

/* It has the @size numbers from @first on, which is below BITS_PER_LONG. */
int kst_pool_init(struct kst_pool *pool, u32 first, u32 size)
{
	u32 end = first + size;

	pool->size = size;
	pool->words = BITS_TO_LONGS(end);
	pool->taken = kst_alloc(pool->words, sizeof(*pool->taken));
	if (!pool->taken)
		return -ENOMEM;
	pool->taken[0] = BIT(first) - 1;
	if (end % BITS_PER_LONG)
		pool->taken[pool->words - 1] |= ~0ul << (end % BITS_PER_LONG);
	return 0;
}

void kst_pool_destroy(struct kst_pool *pool)
{
	kst_free(pool->taken);
}

/* The bits of @free at which @count set ones begin. */
static unsigned long run_starts(unsigned long free, u32 count)
{
	for (u32 found = 1, step; found < count; found += step) {
		step = min(found, count - found);
		free &= free >> step;
	}
	return free;
}

static int take_from(unsigned long *word, u32 count)
{
	for (int try = 0; try < TRIES_PER_WORD; try++) {
		unsigned long taken = READ_ONCE(*word);
		unsigned long starts = run_starts(~taken, count);

		if (!starts)
			break;
		if (cmpxchg(word, taken, taken | (BIT(count) - 1) << __ffs(starts)) == taken)
			return __ffs(starts);
	}
	return -1;
}

/* The first of @count numbers in a row, or -1. Any context. */
int kst_pool_take(struct kst_pool *pool, u32 count)
{
	u32 left = count == 1 ? pool->words : min(pool->words, WORDS_FOR_A_RUN);
	u32 word = READ_ONCE(pool->hint);
	int bit = -1;

	if (kst_pool_used(pool) + count > pool->size)
		return -1;
	for (; left; left--, word = (word + 1) % pool->words) {
		bit = take_from(&pool->taken[word], count);
		if (bit >= 0)
			break;
	}
	WRITE_ONCE(pool->hint, word);
	if (bit < 0)
		return -1;
	atomic_add(count, &pool->used);
	return word * BITS_PER_LONG + bit;
}

/* Whoever takes them next sees what was written before this. Any context. */
void kst_pool_give(struct kst_pool *pool, u32 first, u32 count)
{
	for (u32 i = 0; i < count; i++)
		clear_bit_unlock(first + i, pool->taken);
	atomic_add(-(int)count, &pool->used);
}
