// SPDX-License-Identifier: GPL-2.0
/* Which threads the pids and cgroup settings select. */
#include <linux/cgroup.h>
#include <linux/sched/signal.h>

#include "selection.h"

#define MAX_ANCESTORS 64

bool kst_selection_stale;

static const struct kst_pids *selected_pids;
static struct cgroup *selected_cgroup;

bool kst_in_pids(const struct kst_pids *pids, struct task_struct *task)
{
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

bool kst_in_cgroup(struct cgroup *cgroup, struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	return !cgroup || cgroup_is_descendant(task_dfl_cgroup(task), cgroup);
#else
	return true;
#endif
}

bool kst_filter_pids(struct task_struct *task)
{
	return kst_in_pids(READ_ONCE(selected_pids), task);
}

bool kst_filter_cgroup(struct task_struct *task)
{
	return kst_in_cgroup(READ_ONCE(selected_cgroup), task);
}

bool kst_filter_has_cgroup(void)
{
	return READ_ONCE(selected_cgroup);
}

bool kst_filter_is_off(void)
{
	return !READ_ONCE(selected_pids) && !kst_filter_has_cgroup();
}

void kst_select_pids(const struct kst_pids *pids)
{
	/* A probe that sees the list sees its content. */
	smp_store_release(&selected_pids, pids);
}

void kst_select_cgroup(struct cgroup *cgroup)
{
	WRITE_ONCE(selected_cgroup, cgroup);
}
