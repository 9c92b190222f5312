// SPDX-License-Identifier: GPL-2.0
/* Does in a worker what probes can't: frees slots, folds rows and follows cgroup moves. */
#include <linux/irq_work.h>
#include <linux/workqueue.h>

#include "filter.h"
#include "tracker.h"

#define DEATHS_PER_ROUND 1024

static atomic_t deaths;
static atomic_t unfolded;
static bool migrated;

static void rekey(unsigned long from, unsigned long to)
{
	for (u32 slot = 0; slot <= kst.threads.mask; slot++) {
		kst_relax(slot);
		if (READ_ONCE(kst.threads.keys[slot]) == from)
			WRITE_ONCE(kst.threads.keys[slot], to);
	}
}

static void finish_exited_rows(struct kst_rows *rows)
{
	atomic_set(&unfolded, 0);
	for (u32 id = KST_FIRST_ROW; id < rows->count; id++) {
		struct kst_row *row = &rows->row[id];

		kst_relax(id);
		if (kst_row_state(row) == KST_ROW_LIVE && READ_ONCE(row->exited))
			row->state = KST_ROW_DONE;
	}
}

static void tidy(void)
{
	struct kst_ledger *ledger = kst_open_ledger();
	bool fold = ledger && kst_ledger_crowded(ledger);

	if (xchg(&migrated, false))
		kst_filter_apply(false);

	rekey(KST_KEY_DEAD, KST_KEY_DRAINING);
	if (fold)
		finish_exited_rows(&ledger->rows);
	/* Another thread's probe, such as a rename, may still hold one of the dead. */
	synchronize_rcu();
	rekey(KST_KEY_DRAINING, KST_KEY_FREE);
	if (fold)
		kst_ledger_fold(ledger);
}

static void work_fn(struct work_struct *work)
{
	mutex_lock(&kst_mutex);
	if (kst_active(KST_LEDGER))
		tidy();
	mutex_unlock(&kst_mutex);
}

static DECLARE_WORK(work, work_fn);

/* Probes may hold a run-queue lock, so the worker is woken from an interrupt. */
static void kick_fn(struct irq_work *kick)
{
	queue_work(system_highpri_wq, &work);
}

static DEFINE_IRQ_WORK(kick, kick_fn);

/* The three notes are for probes. */
void kst_janitor_note_fork(const struct task_struct *task)
{
	struct kst_ledger *ledger = kst_open_ledger();

	if (kst_threads_littered(&kst.threads, task))
		irq_work_queue(&kick);
	/* A round reads whole tables, so it has to gain a share of them. */
	if (ledger && atomic_read(&unfolded) > ledger->rows.count / 32 &&
	    kst_ledger_crowded(ledger))
		irq_work_queue(&kick);
}

void kst_janitor_note_death(void)
{
	atomic_inc(&unfolded);
	if (atomic_inc_return(&deaths) % DEATHS_PER_ROUND == 0)
		irq_work_queue(&kick);
}

void kst_janitor_note_migration(void)
{
	WRITE_ONCE(migrated, true);
	irq_work_queue(&kick);
}

void kst_janitor_exit(void)
{
	irq_work_sync(&kick);
	cancel_work_sync(&work);
}
