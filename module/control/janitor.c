// SPDX-License-Identifier: GPL-2.0
/* Does in a worker what probes can't: frees slots, folds rows and follows cgroup moves. */
#include <linux/rcupdate.h>

#include "account/tracking.h"
#include "core/ledger.h"
#include "filter.h"
#include "janitor.h"
#include "threads/table.h"

static void rekey(unsigned long from, unsigned long to)
{
	for (u32 slot = 0; slot <= kst_threads.mask; slot++) {
		kst_relax(slot);
		if (READ_ONCE(kst_threads.keys[slot]) == from)
			WRITE_ONCE(kst_threads.keys[slot], to);
	}
}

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

	if (xchg(&kst_selection_stale, false))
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
