// SPDX-License-Identifier: GPL-2.0
/* Runs a round of the janitor when a probe asks for one. */
#include <linux/irq_work.h>
#include <linux/workqueue.h>

#include "active.h"
#include "context.h"
#include "kick.h"

static void (*janitor_round)(void);
static void (*later_job)(void);
static bool is_due, later_is_due;

static void work_fn(struct work_struct *work)
{
	mutex_lock(&kst_mutex);
	/* What comes from here on asks again. */
	smp_store_mb(is_due, false);
	if (kst_active(KST_LEDGER))
		janitor_round();
	mutex_unlock(&kst_mutex);
}

static DECLARE_WORK(work, work_fn);

/* Probes may hold a run-queue lock, so the worker is woken from an interrupt. */
static void kick_fn(struct irq_work *kick)
{
	queue_work(system_highpri_wq, &work);
}

static DEFINE_IRQ_WORK(kick, kick_fn);

/*
 * Only once for each round. On PREEMPT_RT a real-time thread runs the kick, and if its own switch
 * could ask for another, the worker would never get the CPU.
 */
void kst_kick_janitor(void)
{
	if (!READ_ONCE(is_due) && !xchg(&is_due, true))
		irq_work_queue(&kick);
}

static void later_fn(struct work_struct *work)
{
	mutex_lock(&kst_mutex);
	/* A wait that begins from here on asks again. */
	smp_store_mb(later_is_due, false);
	later_job();
	mutex_unlock(&kst_mutex);
}

static DECLARE_DELAYED_WORK(later, later_fn);

static void kick_later_fn(struct irq_work *kick)
{
	queue_delayed_work(system_highpri_wq, &later, msecs_to_jiffies(KST_LATER_MS));
}

static DEFINE_IRQ_WORK(kick_later, kick_later_fn);

void kst_kick_janitor_later(void)
{
	if (!READ_ONCE(later_is_due) && !xchg(&later_is_due, true))
		irq_work_queue(&kick_later);
}

void kst_kick_init(void (*round)(void), void (*job)(void))
{
	later_job = job;
	janitor_round = round;
}

void kst_kick_exit(void)
{
	irq_work_sync(&kick);
	irq_work_sync(&kick_later);
	cancel_work_sync(&work);
	cancel_delayed_work_sync(&later);
}
