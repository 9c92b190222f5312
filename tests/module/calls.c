// SPDX-License-Identifier: GPL-2.0
/* Functions of known length, arguments and result, and allocations that compact or leak. */
#include <linux/gfp.h>
#include <linux/hrtimer.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "plant.h"

#define HUGE_ORDER 9
#define INNER_MS 10

/* No optimisation may change how these are called. */
#ifdef __clang__
#define __as_written noinline __used __attribute__((__optnone__))
#else
#define __as_written __attribute__((__noipa__))
#endif

static __always_inline void nap(unsigned int ms)
{
	ktime_t timeout = ms_to_ktime(ms);

	set_current_state(TASK_KILLABLE);
	schedule_hrtimeout(&timeout, HRTIMER_MODE_REL);
}

static __as_written int plant_inner(long a, long b, long c, long d, long e, long f)
{
	nap(INNER_MS);
	return -EINVAL;
}

/* Takes @ms in all, of which the last INNER_MS are in plant_inner(). */
static __as_written void plant_outer(unsigned int ms)
{
	nap(ms - INNER_MS);
	plant_inner(10, 11, 12, 13, 14, 15);
	barrier(); /* no tail call */
}

/* Each level takes INNER_MS of its own. */
static __as_written void plant_recursion(unsigned int depth)
{
	if (depth > 1)
		plant_recursion(min(depth, 20U) - 1);
	nap(INNER_MS);
	barrier();
}

/* GCC drops the unused result and argument, and calls what is left plant_renamed.isra.0. */
static noinline int plant_renamed(unsigned int ms, unsigned int unused)
{
	nap(ms);
	return ms;
}

static void plant_rename(unsigned int ms)
{
	plant_renamed(ms, ms);
}

/* Asks for that many huge pages without help from kswapd, and gives them back. */
static void plant_huge(unsigned int count)
{
	gfp_t gfp = (GFP_KERNEL & ~__GFP_KSWAPD_RECLAIM) | __GFP_NOWARN | __GFP_RETRY_MAYFAIL;
	struct page *page, *next;
	LIST_HEAD(pages);

	while (count--) {
		page = alloc_pages(gfp, HUGE_ORDER);
		if (page)
			list_add(&page->lru, &pages);
	}
	list_for_each_entry_safe(page, next, &pages, lru)
		__free_pages(page, HUGE_ORDER);
}

/* For kmemleak to find.  Several, since a stale pointer can hide one. */
static void plant_leak(unsigned int count)
{
	while (count--)
		WARN_ON(!kzalloc(128, GFP_KERNEL));
}

const struct plant call_plants[] = {
	{ "outer", plant_outer }, { "recursion", plant_recursion }, { "rename", plant_rename },
	{ "huge", plant_huge },	  { "leak", plant_leak },	    {},
};
