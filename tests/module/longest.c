// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the longest that the probes on any one tracepoint have taken, or a timer's function in a hard
 * interrupt, as the sampler's is. Under -icount that counts instructions. For one CPU.
 */
#include <linux/hrtimer.h>
#include <linux/seq_file.h>
#include <linux/tracepoint.h>

#include "plant.h"

#define MAX_POINTS 64
#define LONG_NS 20000

static const char *const prefixes[] = {
	"sched_switch", "sched_wak",	    "sched_migrate",	    "sched_pi_",
	"task_",	"contention_",	    "mm_vmscan_direct_",    "mm_vmscan_memcg_",
	"softirq_",	"irq_handler_",	    "local_timer_",	    "block_bio_",
	"block_rq_",	"writeback_dirty_", "hrtimer_expire_entry",
};

static struct point {
	const char *name;
	u64 start[4], longest;
	unsigned int interrupts[4];
} points[MAX_POINTS] = { { "timer_function" } };

static unsigned int nr_points, nr_interrupts, nr_runs, nr_long_runs;

static void before(void *data)
{
	struct point *point = data;

	nr_interrupts += !!in_hardirq();
	point->interrupts[interrupt_context_level()] = nr_interrupts;
	point->start[interrupt_context_level()] = ktime_get_mono_fast_ns();
}

/* A probe that an interrupt has struck is left out. */
static void after(void *data)
{
	struct point *point = data;
	u64 start = xchg(&point->start[interrupt_context_level()], 0);
	u64 ns = ktime_get_mono_fast_ns() - start;

	if (!start || (!in_hardirq() && (point == points || point->interrupts[0] != nr_interrupts)))
		return;
	point->longest = max(point->longest, ns);
	nr_runs++;
	nr_long_runs += ns > LONG_NS;
}

static void toggle(struct tracepoint *tracepoint, void *probe, struct point *point, bool on)
{
	if (on)
		tracepoint_probe_register_prio(tracepoint, probe, point,
					       probe == before ? INT_MAX : INT_MIN);
	else
		tracepoint_probe_unregister(tracepoint, probe, point);
}

static void visit(struct tracepoint *tracepoint, void *on)
{
	if (!strcmp(tracepoint->name, "hrtimer_expire_entry"))
		toggle(tracepoint, before, points, on);
	if (!strcmp(tracepoint->name, "hrtimer_expire_exit"))
		toggle(tracepoint, after, points, on);
	for (size_t i = 0; i < ARRAY_SIZE(prefixes) && nr_points < MAX_POINTS; i++) {
		if (!str_has_prefix(tracepoint->name, prefixes[i]))
			continue;
		points[nr_points].name = tracepoint->name;
		toggle(tracepoint, after, &points[nr_points], on);
		toggle(tracepoint, before, &points[nr_points++], on);
	}
}

/* 1 starts it from zero, and 0 stops it. */
static void plant_longest(unsigned int on)
{
	static bool attached;

	if (attached != !!on) {
		attached = on;
		nr_points = 1;
		for_each_kernel_tracepoint(visit, on ? &attached : NULL);
		tracepoint_synchronize_unregister();
	}
	if (on) {
		nr_runs = 0;
		nr_long_runs = 0;
	}
	for (unsigned int i = 0; on && i < nr_points; i++) {
		memset(points[i].start, 0, sizeof(points[i].start));
		WRITE_ONCE(points[i].longest, 0);
	}
}

const struct plant longest_plants[] = {
	{ "longest", plant_longest },
	{},
};

static int longest_show(struct seq_file *out, void *unused)
{
	const struct point *longest = points;

	for (unsigned int i = 0; i < nr_points; i++)
		if (points[i].longest > longest->longest)
			longest = &points[i];
	seq_printf(out, "runs: %u\nlong_runs: %u\nlongest_ns: %llu\nwhere: %s\n", nr_runs,
		   nr_long_runs, longest->longest, longest->name);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(longest);

void longest_init(struct dentry *directory)
{
	debugfs_create_file("longest", 0400, directory, NULL, &longest_fops);
}

void longest_exit(void)
{
	plant_longest(0);
}
