// SPDX-License-Identifier: GPL-2.0
/* Follows threads through fork, exec, renaming and cgroup moves. Process context. */
#include <linux/cgroup.h>

#include <trace/events/task.h>
#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#endif

#include "compat/tracepoints.h"
#include "filter.h"
#include "probes.h"

/* Unlike sched_process_fork, this also sees io_uring's workers. */
static void on_newtask(void *data, struct task_struct *task, kst_clone_flags_t flags)
{
	kst_probe_enter();
	if (task->pid && !kst_thread_of(task) && !kst_track(task, kst_current(), KST_RUNQ))
		kst_count(KST_LOST_UNTRACKED);
	kst_janitor_note_fork(task);
	kst_probe_exit();
}

/* Exec renames too, after a thread that is not the leader has taken over its id. */
static void on_rename(void *data, struct task_struct *task, const char *comm)
{
	struct kst_ledger *ledger;
	struct kst_thread *thread;

	kst_probe_enter();
	ledger = kst_open_ledger();
	thread = kst_thread_of(task);
	if (thread) {
		thread->who.comm = kst_name_printable(comm);
		thread->who.pid = task->pid;
		if (ledger)
			kst_rows_label(&ledger->rows, READ_ONCE(thread->row), thread);
	}
	kst_probe_exit();
}

#ifdef CONFIG_CGROUPS
static void on_cgroup_move(void *data, struct cgroup *cgroup, const char *path,
			   struct task_struct *task, bool threadgroup)
{
	if (kst_filter_has_cgroup())
		kst_janitor_note_migration();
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
