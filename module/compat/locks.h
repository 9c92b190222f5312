/* SPDX-License-Identifier: GPL-2.0 */
/* Where locks keep their owners. On PREEMPT_RT, all that sleep are built on an rt-mutex. */
#ifndef KSTALL_COMPAT_LOCKS_H
#define KSTALL_COMPAT_LOCKS_H

#include <linux/mutex.h>
#include <linux/rtmutex.h>
#include <linux/rwsem.h>

#define KST_RT_MUTEX_OWNER offsetof(struct rt_mutex_base, owner)

#ifdef CONFIG_PREEMPT_RT
/* The rt-mutex of an rwsem or an rwlock. */
#define KST_INNER_MUTEX offsetof(struct rwbase_rt, rtmutex)
#define KST_MUTEX_OWNER KST_RT_MUTEX_OWNER
#define KST_RWSEM_OWNER (KST_INNER_MUTEX + KST_RT_MUTEX_OWNER)

/* From its first word, and its owner's. */
static inline bool kst_rwsem_has_readers(u32 readers, unsigned long owner)
{
	return readers & ~(READER_BIAS | WRITER_BIAS);
}
#else
#define KST_INNER_MUTEX 0
#define KST_MUTEX_OWNER offsetof(struct mutex, owner)
#define KST_RWSEM_OWNER offsetof(struct rw_semaphore, owner)

static inline bool kst_rwsem_has_readers(u32 readers, unsigned long owner)
{
	return owner & BIT(0);
}
#endif

#endif
