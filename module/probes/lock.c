// SPDX-License-Identifier: GPL-2.0
/* Tells the ledger when a thread waits for a kernel lock. Any context. */
#include <trace/events/lock.h>

#include "contention.h"
#include "probes.h"

/* A mutex comes here again each time it changes between spinning and sleeping. */
static void on_begin(void *data, void *lock, unsigned int flags)
{
	struct kst_thread *thread;
	u64 now;

	kst_probe_enter();
	thread = kst_current();
	now = kst_now();
	if (kst_active(KST_LOCKS))
		kst_contention_begin(thread, lock, flags, now, KST_HERE);
	if (thread) {
		if (kst_lock_spins_only(kst_lock_type(flags))) {
			thread->spin_depth++;
		} else {
			WRITE_ONCE(thread->lock, lock);
			thread->lock_spins = flags & LCB_F_SPIN;
		}
		kst_cause_changed(thread, now, KST_HERE);
	}
	kst_probe_exit();
}

static void on_end(void *data, void *lock, int ret)
{
	struct kst_thread *thread;
	u64 now;

	kst_probe_enter();
	thread = kst_current();
	now = kst_now();
	if (kst_active(KST_LOCKS))
		kst_contention_end(thread, lock, ret, now, KST_HERE);
	/* Spins nest inside a sleeping lock's wait, on its wait_lock, never the other way. */
	if (thread && (thread->spin_depth || thread->lock == lock)) {
		if (thread->spin_depth) {
			thread->spin_depth--;
		} else {
			WRITE_ONCE(thread->lock, NULL);
			thread->lock_spins = false;
		}
		kst_cause_changed(thread, now, KST_HERE);
	}
	kst_probe_exit();
}

static struct kst_hook lock_hooks[] = {
	KST_HOOK(contention_end, on_end),
	KST_HOOK(contention_begin, on_begin),
};

struct kst_hooks kst_lock_hooks = KST_HOOKS(lock_hooks, true);
