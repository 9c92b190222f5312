// SPDX-License-Identifier: GPL-2.0
/*
 * Fault injection does not reach alloc_percpu().  This makes the calls that come
 * from modules count down /proc/self/fail-nth as slab allocations do.
 */
#include <linux/kprobes.h>
#include <linux/sched.h>

#include "plant.h"

#if defined(CONFIG_FAULT_INJECTION) && defined(CONFIG_X86_64)
static int before_allocation(struct kprobe *probe, struct pt_regs *regs)
{
	unsigned long caller = regs_get_kernel_stack_nth(regs, 0);

	if (caller < MODULES_VADDR || !current->fail_nth || --current->fail_nth)
		return 0;
	/* The allocator refuses a size of zero, and with this flag does so quietly. */
	regs->di = 0;
	regs->cx |= __GFP_NOWARN;
	return 0;
}

static void plant_fail_percpu(unsigned int on)
{
	static struct kprobe probe;

	if (probe.addr)
		unregister_kprobe(&probe);
	probe = (struct kprobe){ .symbol_name = "pcpu_alloc_noprof",
				 .pre_handler = before_allocation };
	if (on)
		WARN_ON(register_kprobe(&probe));
}
#else
static void plant_fail_percpu(unsigned int on)
{
	WARN_ON(on);
}
#endif

/* 1 starts it, and 0 stops it. */
const struct plant percpu_plants[] = {
	{ "fail-percpu", plant_fail_percpu },
	{},
};

void percpu_plants_exit(void)
{
	plant_fail_percpu(0);
}
