/* SPDX-License-Identifier: GPL-2.0 */
/* What can be told about a kernel lock from its address and the tracepoint's flags. */
#ifndef KSTALL_CAUSES_LOCKINFO_H
#define KSTALL_CAUSES_LOCKINFO_H

#include "core/locks.h"
#include "kstack/walk.h"

enum kst_lock_type kst_lock_type_in(const struct kst_walk *walk);
void kst_lock_name(struct kst_lock_use *use, const struct kst_walk *walk,
		   const struct mm_struct *mm);
void kst_lock_describe(struct kst_lock_use *use, const struct kst_walk *walk,
		       const struct mm_struct *mm);
void kst_lock_rename(struct kst_lock_use *use, const struct mm_struct *mm);
struct kst_thread *kst_lock_holder(const void *lock, enum kst_lock_type type, bool *readers);

#endif
