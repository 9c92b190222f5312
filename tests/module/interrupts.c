// SPDX-License-Identifier: GPL-2.0
/* Takes the CPU from the thread that asks: in interrupts, and as a hypervisor would. */
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irq_work.h>
#include <linux/kernel_stat.h>
#include <linux/ktime.h>
#include <linux/workqueue.h>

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

static struct irq_work hard = IRQ_WORK_INIT_HARD(in_hard);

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

static void run_tasklet(struct tasklet_struct *tasklet)
{
	local_bh_disable();
	tasklet_schedule(tasklet);
	local_bh_enable();
	tasklet_kill(tasklet); /* waits, should ksoftirqd have it */
}

/* That long in a tasklet, and as long again in hard interrupts that are nested in it. */
static void plant_softirq(unsigned int ms)
{
	while (ms--)
		run_tasklet(&soft);
}

static irqreturn_t empty_handler(int irq, void *data)
{
	return IRQ_HANDLED;
}

static int new_irq(void)
{
	int irq = irq_alloc_desc_from(1, NUMA_NO_NODE);

	if (WARN_ON(irq < 0))
		return irq;
	irq_set_chip_and_handler(irq, &dummy_irq_chip, handle_simple_irq);
	irq_clear_status_flags(irq, IRQ_NOREQUEST);
	return irq;
}

static void plant_empty_hardirqs(unsigned int times)
{
	int irq = new_irq();

	if (!WARN_ON(request_irq(irq, empty_handler, IRQF_NO_THREAD, "planted", NULL))) {
		while (times--)
			generic_handle_irq_safe(irq);
		free_irq(irq, NULL);
	}
	irq_free_desc(irq);
}

static DECLARE_COMPLETION(handled);
static int raised_irq;

static void raise_irq(struct work_struct *work)
{
	generic_handle_irq_safe(raised_irq);
}

static DECLARE_DELAYED_WORK(raiser, raise_irq);

static irqreturn_t slow_thread(int irq, void *ms)
{
	for (unsigned long i = 0; i < (unsigned long)ms; i++)
		spin_for_1_ms();
	complete(&handled);
	return IRQ_HANDLED;
}

/* Waits for an interrupt that comes after 20 ms, and whose threaded handler takes that long. */
static void plant_threaded_irq(unsigned int ms)
{
	void *argument = (void *)(unsigned long)ms;
	int irq = new_irq();

	if (!WARN_ON(request_threaded_irq(irq, NULL, slow_thread, IRQF_ONESHOT, "planted",
					  argument))) {
		raised_irq = irq;
		schedule_delayed_work(&raiser, msecs_to_jiffies(20));
		wait_for_completion(&handled);
		cancel_delayed_work_sync(&raiser);
		free_irq(irq, argument);
	}
	irq_free_desc(irq);
}

static void empty_tasklet(struct tasklet_struct *tasklet)
{
}

static void plant_empty_softirqs(unsigned int times)
{
	static DECLARE_TASKLET(empty, empty_tasklet);

	while (times--)
		run_tasklet(&empty);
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
	{ "timed-hardirq", plant_hardirq },
	{ "empty-hardirqs", plant_empty_hardirqs },
	{ "empty-softirqs", plant_empty_softirqs },
	{ "timed-softirq", plant_softirq },
	{ "threaded-irq", plant_threaded_irq },
	{ "steal", plant_steal },
	{ "rcu", plant_rcu },
	{},
};
