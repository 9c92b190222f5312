// SPDX-License-Identifier: GPL-2.0
/* The memory of the tables. Process context. */
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/vmalloc.h>

#include "core/base.h"
#include "memory.h"

static atomic_long_t memory_used;

/* The size is kept in a cache line of its own before the memory. */
void *kst_alloc(size_t count, size_t size)
{
	size_t bytes = size_add(array_size(count, size), SMP_CACHE_BYTES);
	size_t *block;

	if (bytes >> PAGE_SHIFT > totalram_pages() / 2)
		return NULL;
	/* Failing is better than waking the OOM killer on the machine under study. */
	block = __vmalloc(bytes, GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	if (!block)
		return NULL;
	*block = PAGE_ALIGN(bytes);
	atomic_long_add(*block, &memory_used);
	return (void *)block + SMP_CACHE_BYTES;
}

void kst_free(void *memory)
{
	size_t *block;

	if (!memory)
		return;
	block = memory - SMP_CACHE_BYTES;
	atomic_long_sub(*block, &memory_used);
	vfree(block);
}

size_t kst_memory_used(void)
{
	return atomic_long_read(&memory_used);
}
