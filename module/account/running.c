// SPDX-License-Identifier: GPL-2.0
/* Books what a running thread is in the middle of. Probes, in the thread or an interrupt. */
#include "base/active.h"
#include "base/clock.h"
#include "causes/classify.h"
#include "causes/lockinfo.h"
#include "causes/objects.h"
#include "compat/locks.h"
#include "contention.h"
#include "core/locks.h"
#include "kstack/stacks.h"
#include "running.h"
#include "threads/table.h"

/* Books the current thread's time after a lock or reclaim flag of it has changed. Probes. */
void kst_cause_changed(struct kst_thread *thread, u64 now, const unsigned long *here)
{
	bool in_handler = thread->fault && kst_thread_bucket(thread) <= KST_CPU_FAULT &&
			  (kst_task_surely_faults(current) ||
			   kst_walk_marks(kst_walk_here(here)) & KST_MARK_FAULT);

	kst_ledger_update(kst_open_ledger(), thread, now, kst_cpu_bucket(thread, in_handler));
}

static noinline u32 why_contends(const struct kst_thread *thread, const void *lock,
				 enum kst_lock_type type, const unsigned long *here)
{
	struct kst_lock_use use = { lock, .names.type = type };

	if (kst_active(KST_LOCKS))
		use.names.name = kst_contention_name(thread, type);
	else
		kst_lock_name(&use, kst_walk_here(here), current->mm);
	return kst_why(KST_FOR_KERNEL_LOCK, kst_object_of_label(use.names.name));
}

/* A mutex comes here again each time it changes between spinning and sleeping. */
void kst_lock_begins(const void *lock, enum kst_lock_type type, bool reads, bool spins,
		     const unsigned long *here)
{
	struct kst_thread *thread = kst_current();
	u64 now = kst_now();

	if (kst_active(KST_LOCKS))
		kst_contention_begin(thread, lock, type, reads, now, here);
	if (thread) {
		if (!thread->lock && !thread->spin_depth && kst_active(KST_REASONS))
			thread->lock_why = why_contends(thread, lock, type, here);
		if (kst_lock_spins_only(type)) {
			thread->spin_depth++;
		} else {
			WRITE_ONCE(thread->lock, lock);
			thread->lock_spins = spins;
		}
		kst_cause_changed(thread, now, here);
	}
}

/*
 * On PREEMPT_RT the kernel reports every sleeping lock alike, and a writer first waits for the
 * rt-mutex inside its lock. Only the stack tells them apart. A waiter spins while the holder runs.
 */
void kst_rt_lock_begins(const void *lock, bool reads, bool writes, const unsigned long *here)
{
	const struct kst_thread *thread = kst_current();
	enum kst_lock_type type = KST_NO_LOCK;
	bool two_sided = reads || writes;

	/* A wait for a lock inside another is part of the wait for that one. */
	if (!thread || thread->lock)
		return;
	if (kst_active(KST_LOCKS) || kst_active(KST_REASONS))
		type = kst_lock_type_in(kst_walk_here(here));
	if (type == KST_RWSEM || type == KST_RT_RWLOCK)
		lock -= !two_sided * KST_INNER_MUTEX;
	else if (READ_ONCE(current->__state) == TASK_RTLOCK_WAIT)
		type = two_sided ? KST_RT_RWLOCK : KST_RT_SPINLOCK;
	else
		type = two_sided ? KST_RWSEM : KST_MUTEX;
	kst_lock_begins(lock, type, reads, true, here);
}

void kst_lock_ends(const void *lock, int ret, const unsigned long *here)
{
	struct kst_thread *thread = kst_current();
	u64 now = kst_now();

	if (KST_INNER_MUTEX != 0 && thread && thread->lock == lock - KST_INNER_MUTEX)
		lock = thread->lock;
	if (kst_active(KST_LOCKS))
		kst_contention_end(thread, lock, ret, now, here);
	/* Spins nest inside a sleeping lock's wait, on its wait_lock, never the other way. */
	if (thread && (thread->spin_depth || thread->lock == lock)) {
		if (thread->spin_depth) {
			thread->spin_depth--;
		} else {
			WRITE_ONCE(thread->lock, NULL);
			thread->lock_spins = false;
		}
		kst_cause_changed(thread, now, here);
	}
}
