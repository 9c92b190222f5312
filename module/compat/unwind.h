/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_COMPAT_UNWIND_H
#define KSTALL_COMPAT_UNWIND_H

#include <linux/module.h>
#include <linux/sched.h>
#include <linux/version.h>

static inline bool kst_task_has_kretprobes(const struct task_struct *task)
{
#if defined(CONFIG_RETHOOK)
	if (READ_ONCE(task->rethooks.first))
		return true;
#endif
#if defined(CONFIG_KRETPROBES)
	if (READ_ONCE(task->kretprobe_instances.first))
		return true;
#endif
	return false;
}

/* Whether some return address on the stack may have been swapped for a trampoline's. */
static inline bool kst_task_has_return_hooks(const struct task_struct *task)
{
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	if (task->ret_stack && task->curr_ret_depth >= 0)
		return true;
#endif
	return kst_task_has_kretprobes(task);
}

/*
 * Older x86 kernels WARN if a task wakes while its kretprobes are being looked up. No header shows
 * that, so a kernel with the fix backported only goes without those few stacks.
 */
static inline bool kst_remote_unwind_warns(const struct task_struct *task)
{
	return LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0) && kst_task_has_kretprobes(task);
}

#endif
