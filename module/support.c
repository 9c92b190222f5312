// SPDX-License-Identifier: GPL-2.0
/* What the module tells about itself: its last error, its counters and its memory. */
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/percpu.h>
#include <linux/vmalloc.h>

#include "kstall.h"

static char last_error[256] = "none";
DEFINE_PER_CPU(u64, kst_counts[KST_NR_COUNTERS]);
static u64 counters_at_reset[KST_NR_COUNTERS];
static atomic_long_t memory_used;

/* Leaves the cause of @err for the status table, and returns @err. */
int kst_fail(int err, const char *format, ...)
{
	va_list args;

	lockdep_assert_held(&kst_mutex);
	va_start(args, format);
	vsnprintf(last_error, sizeof(last_error), format, args);
	va_end(args);
	kst_text_printable(last_error);

	/* A load that fails leaves no status table to look in. */
	if (!kst_ready)
		pr_err("kstall: %s\n", last_error);
	return err;
}

const char *kst_last_error(void)
{
	return last_error;
}

void kst_count_many(enum kst_counter counter, u64 count)
{
	this_cpu_add(kst_counts[counter], count);
}

u64 kst_counter_read(enum kst_counter counter)
{
	u64 sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu(kst_counts[counter], cpu));
	return sum - counters_at_reset[counter];
}

void kst_counters_reset(void)
{
	for (int i = 0; i < KST_NR_COUNTERS; i++)
		counters_at_reset[i] += kst_counter_read(i);
}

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
