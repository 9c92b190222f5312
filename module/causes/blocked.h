/* SPDX-License-Identifier: GPL-2.0 */
/* Works out what a blocked thread waits for, while KST_REASONS is active. */
#ifndef KSTALL_CAUSES_BLOCKED_H
#define KSTALL_CAUSES_BLOCKED_H

#include <linux/fdtable.h>

#include "compat/sched.h"
#include "core/entries.h"
#include "threads/syscall.h"

u32 kst_why_blocks_slowly(struct kst_thread *thread, enum kst_bucket bucket, unsigned int state,
			  const unsigned long *here);
u32 kst_why_reclaims(bool compacts, const unsigned long *here);

/* Walker, outside RCU. The second gives a reference to the file of @task's call, or NULL. */
u32 kst_why_sleeps(struct kst_thread *thread, struct task_struct *task, enum kst_bucket bucket);
struct file *kst_get_awaited_file(struct task_struct *task);

/* Another thread may close the file, so it has to be read with care. Probes. */
static __always_inline struct file *kst_own_file(struct task_struct *task, unsigned int fd)
{
	return files_lookup_fd_raw(task->files, fd);
}

static __always_inline umode_t kst_file_type(const struct file *file)
{
	const struct inode *inode = file ? READ_ONCE(file->f_inode) : NULL;

	return inode ? inode->i_mode & S_IFMT : 0;
}

/* The cause of an interruptible sleep in call @nr, where that needs no stack and has no owner. */
static __always_inline enum kst_cause kst_cause_of_call(int nr)
{
	switch (nr) {
#ifdef __NR_epoll_wait
	case __NR_epoll_wait:
	case __NR_poll:
	case __NR_select:
#endif
	case __NR_epoll_pwait:
	case __NR_epoll_pwait2:
	case __NR_ppoll:
	case __NR_pselect6:
		return KST_FOR_POLL;
	case __NR_accept:
	case __NR_accept4:
	case __NR_recvfrom:
	case __NR_recvmmsg:
	case __NR_recvmsg:
		return KST_FOR_SOCKET_READ;
	case __NR_clock_nanosleep:
	case __NR_nanosleep:
		return KST_FOR_TIMER;
	case __NR_wait4:
	case __NR_waitid:
		return KST_FOR_CHILD;
	default:
		return KST_NO_CAUSE;
	}
}

/* The kst_why() of the current @task, which is leaving its CPU. Probes. */
static __always_inline u32 kst_why_blocks(struct kst_thread *thread, struct task_struct *task,
					  enum kst_bucket bucket, int call, unsigned int state,
					  const unsigned long *here)
{
	bool simply_sleeps = bucket == KST_SLEEP && state & TASK_INTERRUPTIBLE &&
			     !kst_task_frozen(task);

	if (likely(simply_sleeps) && call == __NR_read && likely(task->files)) {
		umode_t type =
			kst_file_type(kst_own_file(task, kst_native_arg(task_pt_regs(task), 0)));

		if (likely(type == S_IFIFO))
			return KST_FOR_PIPE_READ;
		if (type == S_IFSOCK)
			return KST_FOR_SOCKET_READ;
	} else if (simply_sleeps && kst_cause_of_call(call)) {
		return kst_cause_of_call(call);
	}
	return kst_why_blocks_slowly(thread, bucket, state, here);
}

#endif
