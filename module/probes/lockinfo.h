/* SPDX-License-Identifier: GPL-2.0 */
/* What can be told about a kernel lock from its address and the tracepoint's flags. */
#ifndef KSTALL_PROBES_LOCKINFO_H
#define KSTALL_PROBES_LOCKINFO_H

#include "core/entries.h"
#include "unwind/unwind.h"

#define KST_LOCK_TYPE_LEN 16

/* One lock, as one place in the code takes it. */
struct kst_lock_site {
	const void *addr;
	unsigned long caller;
	union kst_lock_names names;
	u32 stack;
};

const char *kst_lock_type_name(enum kst_lock_type type);
enum kst_lock_type kst_lock_type_in(const struct kst_walk *walk);
void kst_lock_describe(struct kst_lock_site *site, const struct kst_walk *walk,
		       const struct mm_struct *mm);
void kst_lock_rename(struct kst_lock_site *site, const struct mm_struct *mm);
struct kst_thread *kst_lock_holder(const void *lock, enum kst_lock_type type);

static inline bool kst_lock_spins_only(enum kst_lock_type type)
{
	return type == KST_SPINLOCK || type == KST_RWLOCK;
}

static inline bool kst_lock_has_owner(enum kst_lock_type type)
{
	return type == KST_MUTEX || type == KST_RT_MUTEX || type == KST_RWSEM;
}

#endif
