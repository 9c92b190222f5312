/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_COMPAT_TASK_H
#define KSTALL_COMPAT_TASK_H

#include <linux/sched.h>

/* Threads of a process, such as vhost's, that have its memory and registers but never run its code. */
#ifdef PF_USER_WORKER
#define KST_PF_WORKER (PF_IO_WORKER | PF_USER_WORKER)
#else
#define KST_PF_WORKER PF_IO_WORKER
#endif

#endif
