/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel lock, and a wait for one. */
#ifndef KSTALL_CORE_LOCKS_H
#define KSTALL_CORE_LOCKS_H

#include "queue.h"

#define KST_LOCK_TYPE_LEN 16

/* One lock, as one place in the code takes it. */
struct kst_lock_use {
	const void *addr;
	unsigned long caller;
	union kst_lock_names names;
	u32 stack;
};

struct kst_lock_wait {
	struct kst_lock_use use;
	struct kst_queue *queue;
	u64 start;
	u32 waiters : 28;
	u32 unreported : 1; /* the kernel will say neither which lock it is, nor when it ends */
	u32 selected : 1;
	u32 reads : 1;
	u32 partial : 1; /* it began before the hooks were attached */
	/* 1 until the wait has been booked to a window, by its owner or the walker. */
	u8 owed;
	bool active;
};

static inline const char *kst_lock_type_name(enum kst_lock_type type)
{
	static const char names[][KST_LOCK_TYPE_LEN] = {
		[KST_NO_LOCK] = "unknown",
		[KST_SPINLOCK] = "spinlock",
		[KST_RWLOCK] = "rwlock",
		[KST_RT_SPINLOCK] = "rt-spinlock",
		[KST_RT_RWLOCK] = "rt-rwlock",
		[KST_MUTEX] = "mutex",
		[KST_RWSEM] = "rwsem",
		[KST_RT_MUTEX] = "rt-mutex",
		[KST_PERCPU_RWSEM] = "percpu-rwsem",
		[KST_SEMAPHORE] = "semaphore",
	};

	return names[type];
}

static inline bool kst_lock_spins_only(enum kst_lock_type type)
{
	return type == KST_SPINLOCK || type == KST_RWLOCK;
}

static inline bool kst_lock_has_owner(enum kst_lock_type type)
{
	return type == KST_MUTEX || type == KST_RT_MUTEX || type == KST_RWSEM ||
	       type == KST_RT_SPINLOCK || type == KST_RT_RWLOCK;
}

#endif
