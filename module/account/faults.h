/* SPDX-License-Identifier: GPL-2.0 */
/* Books page faults, while KST_FAULTS is active. */
#ifndef KSTALL_ACCOUNT_FAULTS_H
#define KSTALL_ACCOUNT_FAULTS_H

#include "core/thread.h"

/* In the thread, with preemption off. */
void kst_trap_begins(void);
void kst_trap_ends(bool major, u64 addr);
bool kst_gup_begins(struct kst_thread *thread);
void kst_gup_ends(struct kst_thread *thread);

/* Walker. The last three time each fault for its event. */
void kst_faults_forget(void);
int kst_fault_times_start(void);
void kst_faults_census(u32 census, const struct kst_thread *thread, struct task_struct *task);
void kst_fault_times_stop(void);

#endif
