// SPDX-License-Identifier: GPL-2.0
/* Applies the selection to the threads, and gives the selected a row in the open window. */
#include "base/clock.h"
#include "filter.h"
#include "threads/table.h"
#include "tracker.h"
#include "window.h"

#define MAX_PASSES 4

struct pass {
	bool pids_changed;
	bool changed;
};

static void reselect(struct kst_thread *thread, struct task_struct *task, void *data)
{
	struct pass *pass = data;
	bool selected;

	/* Otherwise the flag stands: it is all that ties an orphan to its family. */
	if (pass->pids_changed)
		WRITE_ONCE(thread->in_pids, kst_filter_pids(task));
	selected = thread->in_pids && kst_filter_cgroup(task);
	pass->changed |= selected != thread->selected;
	WRITE_ONCE(thread->selected, selected);

	if (!kst_open_ledger())
		return;
	if (selected && !thread->row)
		kst_window_join(thread, task);
	else if (!selected && thread->row)
		kst_window_leave(thread, task, kst_now());
}

/* Brings every thread's selection, and its place in the window, up to date. */
void kst_filter_apply(bool pids_changed)
{
	/* A child can inherit from a parent that the pass has yet to reach. */
	for (int i = 0; i < MAX_PASSES; i++) {
		struct pass pass = { .pids_changed = pids_changed };

		kst_visit_threads(reselect, &pass);
		if (!pass.changed)
			break;
		/* A sleeper that has just been selected has no stack yet. */
		kst_tracker_settle();
	}
}

static void filter_changed(bool pids_changed)
{
	if (!kst_active(KST_LEDGER))
		return;
	synchronize_rcu();
	kst_filter_apply(pids_changed);
}

void kst_filter_set_pids(const struct kst_pids *pids)
{
	kst_select_pids(pids);
	filter_changed(true);
}

void kst_filter_set_cgroup(struct cgroup *cgroup)
{
	kst_select_cgroup(cgroup);
	filter_changed(false);
}
