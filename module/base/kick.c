// SPDX-License-Identifier: GPL-2.0
/* Runs a round of the janitor when a probe asks for one. */
#include <linux/irq_work.h>
#include <linux/workqueue.h>

#include "active.h"
#include "context.h"
#include "kick.h"

static void (*janitor_round)(void);

static void work_fn(struct work_struct *work)
{
	mutex_lock(&kst_mutex);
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

void kst_kick_janitor(void)
{
	irq_work_queue(&kick);
}

void kst_kick_init(void (*round)(void))
{
	janitor_round = round;
}

void kst_kick_exit(void)
{
	irq_work_sync(&kick);
	cancel_work_sync(&work);
}
