// SPDX-License-Identifier: GPL-2.0
/* Follows threads through fork, exec, renaming and cgroup moves. Process context. */
#include <linux/cgroup.h>

#include <trace/events/task.h>
#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#endif

#include "account/tracking.h"
#include "base/context.h"
#include "base/kick.h"
#include "compat/tracepoints.h"
#include "hooks.h"
#include "threads/selection.h"

/* Unlike sched_process_fork, this also sees io_uring's workers. */
static void on_newtask(void *data, struct task_struct *task, kst_clone_flags_t flags)
{
	kst_probe_enter();
	kst_track_fork(task);
	kst_probe_exit();
}

static void on_rename(void *data, struct task_struct *task, const char *comm)
{
	kst_probe_enter();
	kst_track_rename(task, comm);
	kst_probe_exit();
}

#ifdef CONFIG_CGROUPS
static void on_cgroup_move(void *data, struct cgroup *cgroup, const char *path,
			   struct task_struct *task, bool threadgroup)
{
	if (kst_filter_has_cgroup()) {
		WRITE_ONCE(kst_selection_stale, true);
		kst_kick_janitor();
	}
}
#endif

static struct kst_hook task_hooks[] = {
	KST_HOOK(task_rename, on_rename),
	KST_HOOK(task_newtask, on_newtask),
#ifdef CONFIG_CGROUPS
	KST_HOOK(cgroup_attach_task, on_cgroup_move),
#endif
};

struct kst_hooks kst_task_hooks = KST_HOOKS(task_hooks, false);
