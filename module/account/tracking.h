/* SPDX-License-Identifier: GPL-2.0 */
/* A thread's life: from its fork, or from when the hooks attach, to its last switch. */
#ifndef KSTALL_ACCOUNT_TRACKING_H
#define KSTALL_ACCOUNT_TRACKING_H

#include "core/thread.h"

/* The threads that have died since the janitor last freed slots, and last folded rows. */
extern atomic_t kst_unrecycled, kst_unfolded;

struct kst_thread *kst_track(struct task_struct *task, const struct kst_thread *parent,
			     enum kst_bucket bucket);
struct kst_thread *kst_find_or_adopt(struct task_struct *task, bool dead);
void kst_track_fork(struct task_struct *task);
void kst_track_rename(struct task_struct *task, const char *comm);
void kst_park_stopper(unsigned int cpu);
void kst_untrack(struct kst_thread *thread, struct task_struct *task);

#endif
