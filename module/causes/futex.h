/* SPDX-License-Identifier: GPL-2.0 */
/* Tells a mutex from the other things that a futex can be, and finds its owner. */
#ifndef KSTALL_CAUSES_FUTEX_H
#define KSTALL_CAUSES_FUTEX_H

#include "core/thread.h"

/* For the current task in a probe, or in the walker for one whose @mm it holds. */
enum kst_cause kst_futex_cause(struct kst_thread *thread, struct task_struct *task,
			       struct mm_struct *mm);

/* What a watched wait for a futex turns out to be, now that the current thread ends it. Probes. */
enum kst_cause kst_futex_woken(struct kst_thread *thread, struct task_struct *task);

#endif
