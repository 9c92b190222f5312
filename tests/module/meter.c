// SPDX-License-Identifier: GPL-2.0
/*
 * Times the probes on the tracepoints that scheduler tracers use, whoever owns
 * them, with one probe before them all and one after.  Under -icount that counts
 * their instructions, however noisy the workload is.  For one CPU.
 */
#include <linux/ktime.h>
#include <linux/seq_file.h>
#include <linux/tracepoint.h>

#include "plant.h"

static const char *const prefixes[] = {
	"sched_switch",	       "sched_wak",	    "sched_migrate",	"task_",
	"contention_",	       "mm_vmscan_direct_", "mm_vmscan_memcg_", "mm_vmscan_node_",
	"mm_compaction_begin", "mm_compaction_end",
};

static u64 start[4], total_ns, calls, switches;
static bool attached;

static void before(void *is_switch)
{
	calls++;
	switches += !!is_switch;
	start[interrupt_context_level()] = ktime_get_mono_fast_ns();
}

static void after(void *unused)
{
	total_ns += ktime_get_mono_fast_ns() - start[interrupt_context_level()];
}

static void toggle(struct tracepoint *tracepoint, void *unused)
{
	void *is_switch = strcmp(tracepoint->name, "sched_switch") ? NULL : tracepoint;

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (!str_has_prefix(tracepoint->name, prefixes[i]))
			continue;
		if (attached) {
			tracepoint_probe_register_prio(tracepoint, before, is_switch, INT_MAX);
			tracepoint_probe_register_prio(tracepoint, after, NULL, INT_MIN);
		} else {
			tracepoint_probe_unregister(tracepoint, after, NULL);
			tracepoint_probe_unregister(tracepoint, before, is_switch);
		}
	}
}

/* 1 starts it from zero, and 0 stops it. */
static void plant_meter(unsigned int on)
{
	if (attached != !!on) {
		attached = on;
		for_each_kernel_tracepoint(toggle, NULL);
		tracepoint_synchronize_unregister();
	}
	if (!on)
		return;
	local_irq_disable();
	total_ns = 0;
	calls = 0;
	switches = 0;
	local_irq_enable();
}

/* An instruction that does nothing, and that tests/qemu/plugin.c looks for. */
static noinline void plant_mark(unsigned int unused)
{
#ifdef CONFIG_ARM64
	asm volatile("movz xzr, #0x6b73");
#else
	asm volatile("nopl 0x2174736b(%rax)");
#endif
}

const struct plant meter_plants[] = {
	{ "mark", plant_mark },
	{ "meter", plant_meter },
	{},
};

static int meter_show(struct seq_file *out, void *unused)
{
	u64 seen[3];

	local_irq_disable();
	seen[0] = total_ns;
	seen[1] = calls;
	seen[2] = switches;
	local_irq_enable();
	seq_printf(out, "ns: %llu\ncalls: %llu\nswitches: %llu\n", seen[0], seen[1], seen[2]);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(meter);

void meter_init(struct dentry *directory)
{
	debugfs_create_file("meter", 0400, directory, NULL, &meter_fops);
}

void meter_exit(void)
{
	plant_meter(0);
}
