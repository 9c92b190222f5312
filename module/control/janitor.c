// SPDX-License-Identifier: GPL-2.0
/* Does in a worker what probes can't: makes slots, folds rows and follows cgroup moves. */
#include <linux/rcupdate.h>

#include "account/tracking.h"
#include "core/ledger.h"
#include "filter.h"
#include "janitor.h"
#include "threads/table.h"

static void finish_exited_rows(struct kst_rows *rows)
{
	atomic_set(&kst_unfolded, 0);
	for (u32 id = KST_FIRST_ROW; id < rows->count; id++) {
		struct kst_row *row = &rows->row[id];

		kst_relax(id);
		if (kst_row_state(row) == KST_ROW_LIVE && READ_ONCE(row->exited))
			row->state = KST_ROW_DONE;
	}
}

void kst_janitor_round(void)
{
	struct kst_ledger *ledger = kst_open_ledger();
	bool fold = ledger && kst_ledger_crowded(ledger);

	/* First, since forks can't wait for a grace period. */
	kst_threads_make_room();
	if (xchg(&kst_selection_stale, false))
		kst_filter_apply(false);

	atomic_set(&kst_unrecycled, 0);
	kst_threads_drain(&kst_threads);
	if (fold)
		finish_exited_rows(&ledger->rows);
	/* Another thread's probe, such as a rename, may still hold one of the dead. */
	synchronize_rcu();
	kst_threads_recycle(&kst_threads);
	if (fold)
		kst_ledger_fold(ledger);
}
