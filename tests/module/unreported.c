// SPDX-License-Identifier: GPL-2.0
/* Delays of which no tracepoint tells the beginning. */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/gfp.h>
#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/smp.h>
#include <linux/workqueue.h>

#include "plant.h"

static DECLARE_COMPLETION(called);
static bool masked;

static void plant_await_call(unsigned int unused)
{
	wait_for_completion(&called);
}

static void stay_masked(void *ms)
{
	WRITE_ONCE(masked, true);
	mdelay((unsigned long)ms);
	WRITE_ONCE(masked, false);
}

/* Wakes "await-call" on CPU 1, which is idle, but takes that long to answer. */
static void plant_call_masked(unsigned int ms)
{
	smp_call_function_single(1, stay_masked, (void *)(unsigned long)ms, false);
	while (!READ_ONCE(masked))
		cpu_relax();
	complete(&called);
}

static LIST_HEAD(kswapd);
static unsigned int scarce_ms;

static void move_watermarks(long pages)
{
	for (int zone = 0; zone < MAX_NR_ZONES; zone++)
		for (int mark = 0; mark < NR_WMARK; mark++)
			NODE_DATA(0)->node_zones[zone]._watermark[mark] += pages;
}

static void move_waiters(struct list_head *from, struct list_head *to)
{
	spin_lock_irq(&NODE_DATA(0)->kswapd_wait.lock);
	list_splice_init(from, to);
	spin_unlock_irq(&NODE_DATA(0)->kswapd_wait.lock);
}

static void end_scarcity(struct work_struct *work)
{
	usleep_range(scarce_ms * USEC_PER_MSEC, scarce_ms * USEC_PER_MSEC);
	move_watermarks(-4 * (long)totalram_pages());
	move_waiters(&kswapd, &NODE_DATA(0)->kswapd_wait.head);
	wake_up_all(&NODE_DATA(0)->pfmemalloc_wait);
}

static DECLARE_WORK(scarcity, end_scarcity);

/* For that long the reserves look used up, and kswapd is deaf: an allocation is throttled. */
static void allocate_throttled(gfp_t gfp, unsigned int ms)
{
	scarce_ms = ms;
	move_waiters(&NODE_DATA(0)->kswapd_wait.head, &kswapd);
	move_watermarks(4 * totalram_pages());
	schedule_work(&scarcity);
	free_page(__get_free_page(gfp));
	flush_work(&scarcity);
}

static void plant_throttled(unsigned int ms)
{
	allocate_throttled(GFP_KERNEL, ms);
}

/* This one waits interruptibly. */
static void plant_throttled_nofs(unsigned int ms)
{
	allocate_throttled(GFP_NOFS, ms);
}

const struct plant unreported_plants[] = {
	{ "await-call", plant_await_call },
	{ "call-masked", plant_call_masked },
	{ "throttled", plant_throttled },
	{ "throttled-nofs", plant_throttled_nofs },
	{},
};
