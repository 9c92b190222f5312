// SPDX-License-Identifier: GPL-2.0
/* Tells the ledger when a thread waits for a kernel lock. Any context. */
#include <trace/events/lock.h>

#include "account/running.h"
#include "compat/locks.h"
#include "hooks.h"
#include "kstack/walk.h"

static enum kst_lock_type type_of(unsigned int flags)
{
	bool two_sided = flags & (LCB_F_READ | LCB_F_WRITE);

	if (flags & LCB_F_MUTEX)
		return KST_MUTEX;
	if (flags & LCB_F_SPIN)
		return two_sided ? KST_RWLOCK : KST_SPINLOCK;
	if (flags & LCB_F_PERCPU)
		return KST_PERCPU_RWSEM;
	if (flags & LCB_F_RT)
		return KST_RT_MUTEX;
	return two_sided ? KST_RWSEM : KST_SEMAPHORE;
}

/* With lockdep a mutex has no fast path, so the kernel reports contention for a free one too. */
static bool is_false_alarm(void *lock, enum kst_lock_type type)
{
	return IS_ENABLED(CONFIG_DEBUG_LOCK_ALLOC) && type == KST_MUTEX &&
	       !atomic_long_read(lock + KST_MUTEX_OWNER);
}

static void on_begin(void *data, void *lock, unsigned int flags)
{
	enum kst_lock_type type = type_of(flags);

	if (is_false_alarm(lock, type))
		return;
	preempt_disable_notrace();
	if (IS_ENABLED(CONFIG_PREEMPT_RT) && type == KST_RT_MUTEX)
		kst_rt_lock_begins(lock, flags & LCB_F_READ, flags & LCB_F_WRITE, KST_HERE);
	else
		kst_lock_begins(lock, type, flags & LCB_F_READ, flags & LCB_F_SPIN, KST_HERE);
	preempt_enable_notrace();
}

static void on_end(void *data, void *lock, int ret)
{
	preempt_disable_notrace();
	kst_lock_ends(lock, ret, KST_HERE);
	preempt_enable_notrace();
}

static struct kst_hook lock_hooks[] = {
	KST_HOOK(contention_end, on_end),
	KST_HOOK(contention_begin, on_begin),
};

struct kst_hooks kst_lock_hooks = KST_HOOKS(lock_hooks, true);
