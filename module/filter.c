// SPDX-License-Identifier: GPL-2.0
/* Decides which threads are selected, and gives those a row in the open window. */
#include <linux/cgroup.h>
#include <linux/sched/signal.h>

#include "filter.h"
#include "tracker.h"
#include "window.h"

#define MAX_ANCESTORS 64
#define MAX_PASSES 4

static const struct kst_pids *selected_pids;
static struct cgroup *selected_cgroup;

bool kst_filter_pids(struct task_struct *task)
{
	const struct kst_pids *pids = READ_ONCE(selected_pids);

	if (!pids)
		return true;

	for (int depth = 0; depth < MAX_ANCESTORS; depth++) {
		for (unsigned int i = 0; i < pids->count; i++)
			if (pids->tgids[i] == task_tgid(task))
				return true;
		if (!pid_alive(task) || task->group_leader->start_time < pids->since)
			break;
		task = rcu_dereference_raw(task->real_parent);
	}
	return false;
}

bool kst_filter_cgroup(struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	struct cgroup *cgroup = READ_ONCE(selected_cgroup);

	return !cgroup || cgroup_is_descendant(task_dfl_cgroup(task), cgroup);
#else
	return true;
#endif
}

bool kst_filter_has_cgroup(void)
{
	return READ_ONCE(selected_cgroup);
}

bool kst_filter_is_off(void)
{
	return !READ_ONCE(selected_pids) && !kst_filter_has_cgroup();
}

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
		kst_window_join(thread);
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
	/* A probe that sees the list sees its content. */
	smp_store_release(&selected_pids, pids);
	filter_changed(true);
}

void kst_filter_set_cgroup(struct cgroup *cgroup)
{
	WRITE_ONCE(selected_cgroup, cgroup);
	filter_changed(false);
}
