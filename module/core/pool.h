/* SPDX-License-Identifier: GPL-2.0 */
/* A pool hands out numbers, singly or in short runs, without a lock. */
#ifndef KSTALL_CORE_POOL_H
#define KSTALL_CORE_POOL_H

#include "base.h"

#define KST_POOL_MAX_RUN 32

struct kst_pool {
	unsigned long *taken;
	u32 words;
	u32 size;
	atomic_t used ____cacheline_aligned;
	u32 hint;
};

int kst_pool_init(struct kst_pool *pool, u32 first, u32 size);
void kst_pool_destroy(struct kst_pool *pool);
int kst_pool_take(struct kst_pool *pool, u32 count);
void kst_pool_give(struct kst_pool *pool, u32 first, u32 count);

static inline u32 kst_pool_used(const struct kst_pool *pool)
{
	return atomic_read(&pool->used);
}

#endif
