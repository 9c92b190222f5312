// SPDX-License-Identifier: GPL-2.0
/* The memory of the tables. Process context. */
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "core/base.h"
#include "memory.h"

static atomic_long_t memory_used;

/* The size is kept in a cache line of its own before the memory. */
static void *alloc(size_t size, int node)
{
	size_t bytes = size_add(size, SMP_CACHE_BYTES);
	size_t *block = NULL;

	if (bytes >> PAGE_SHIFT > totalram_pages() / 2)
		return NULL;
	/*
	 * Failing is better than waking the OOM killer on the machine under study. No exported
	 * function takes both a node and such flags.
	 */
	if (node != NUMA_NO_NODE && si_mem_available() > 2 * PFN_UP(bytes))
		block = vzalloc_node(bytes, node);
	if (!block)
		block = __vmalloc(bytes,
				  GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	if (!block)
		return NULL;
	*block = PAGE_ALIGN(bytes);
	atomic_long_add(*block, &memory_used);
	return (void *)block + SMP_CACHE_BYTES;
}

void *kst_alloc(size_t count, size_t size)
{
	return alloc(array_size(count, size), NUMA_NO_NODE);
}

void *kst_alloc_near(unsigned int cpu, size_t size)
{
	return alloc(size, num_online_nodes() > 1 ? cpu_to_mem(cpu) : NUMA_NO_NODE);
}

unsigned int kst_shrinkage(void)
{
	return totalram_pages() <= SZ_128M / PAGE_SIZE ? 4 : 1;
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
