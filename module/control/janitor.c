// SPDX-License-Identifier: GPL-2.0
/* Does in a worker what probes can't: makes slots and room, and follows cgroup moves. */
#include <linux/pid_namespace.h>
#include <linux/rcupdate.h>

#include "account/tracking.h"
#include "filter.h"
#include "janitor.h"
#include "sweeper.h"
#include "threads/table.h"

static bool is_gone(u32 pid)
{
	bool gone;

	rcu_read_lock();
	gone = !find_pid_ns(pid, &init_pid_ns);
	rcu_read_unlock();
	return gone;
}

void kst_janitor_round(void)
{
	struct kst_ledger *ledger = kst_open_ledger();
	bool fold = ledger && kst_ledger_crowded(ledger);

	kst_set_chore(KST_IN_CHORE);
	/* First, since forks can't wait for a grace period. */
	kst_threads_make_room();
	if (xchg(&kst_selection_stale, false))
		kst_filter_apply(false);

	atomic_set(&kst_unrecycled, 0);
	kst_threads_drain(&kst_threads);
	if (fold) {
		atomic_set(&kst_unfolded, 0);
		kst_ledger_retire(ledger, is_gone);
	}
	/* Another thread's probe, such as a rename, may still hold one of the dead. */
	synchronize_rcu();
	kst_threads_recycle(&kst_threads);
	if (fold)
		kst_ledger_fold(ledger);
	if (ledger || kst_active(KST_LISTENING))
		kst_sweep_depots(ledger, is_gone);
	kst_set_chore(KST_CHORE_DONE);
}
