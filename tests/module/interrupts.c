// SPDX-License-Identifier: GPL-2.0
/* Takes the CPU from the thread that asks: in interrupts, and as a hypervisor would. */
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/kernel_stat.h>
#include <linux/ktime.h>

#include "plant.h"

static void spin_for_1_ms(void)
{
	ktime_t end = ktime_add_ms(ktime_get(), 1);

	while (ktime_before(ktime_get(), end))
		;
}

static void in_hard(struct irq_work *work)
{
	spin_for_1_ms();
}

static DEFINE_IRQ_WORK(hard, in_hard);

static void plant_hardirq(unsigned int ms)
{
	while (ms--) {
		irq_work_queue(&hard);
		irq_work_sync(&hard);
	}
}

static void in_soft(struct tasklet_struct *tasklet)
{
	spin_for_1_ms();
	irq_work_queue(&hard);
	while (irq_work_is_busy(&hard))
		;
}

static DECLARE_TASKLET(soft, in_soft);

/* That long in a tasklet, and as long again in hard interrupts that are nested in it. */
static void plant_softirq(unsigned int ms)
{
	while (ms--) {
		local_bh_disable();
		tasklet_schedule(&soft);
		local_bh_enable();
		tasklet_unlock_wait(&soft);
	}
}

/* No emulated CPU is ever stolen, so this books the time where the kernel would. */
static void plant_steal(unsigned int ms)
{
	while (ms--) {
		local_irq_disable();
		spin_for_1_ms();
		kcpustat_this_cpu->cpustat[CPUTIME_STEAL] += NSEC_PER_MSEC;
		local_irq_enable();
		spin_for_1_ms();
	}
}

static void plant_rcu(unsigned int times)
{
	while (times--)
		synchronize_rcu();
}

const struct plant interrupt_plants[] = {
	{ "hardirq", plant_hardirq },
	{ "softirq", plant_softirq },
	{ "steal", plant_steal },
	{ "rcu", plant_rcu },
	{},
};
