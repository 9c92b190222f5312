// SPDX-License-Identifier: GPL-2.0
/*
 * An x86 guest may spin in a loop that has no tracepoint. What decides that is
 * not exported, so this takes the slow path once and sees whether it is traced.
 */
#include <linux/spinlock.h>
#include <trace/events/lock.h>

#include "base/hooks.h"
#include "spinlock.h"

bool kst_spinlocks_hidden;

#if defined(CONFIG_X86) && defined(CONFIG_PARAVIRT) && defined(CONFIG_QUEUED_SPINLOCKS)
static struct qspinlock trial;

static void on_begin(void *data, void *lock, unsigned int flags)
{
	if (lock == &trial)
		kst_spinlocks_hidden = false;
}

static struct kst_hook hook[] = { KST_HOOK(contention_begin, on_begin) };
static struct kst_hooks hooks = KST_HOOKS(hook, false);

/* Once, at load, under kst_mutex. */
void kst_spinlocks_check(void)
{
	if (!boot_cpu_has(X86_FEATURE_HYPERVISOR) || !kst_tracepoint_exists(hook->name) ||
	    kst_hooks_attach(&hooks))
		return;

	kst_spinlocks_hidden = true;
	preempt_disable();
	/* Told that others are queued, it joins the queue. The lock is free, so it never waits. */
	queued_spin_lock_slowpath(&trial, _Q_TAIL_MASK);
	queued_spin_unlock(&trial);
	preempt_enable();

	kst_hooks_detach(&hooks);
	tracepoint_synchronize_unregister();
}
#else
void kst_spinlocks_check(void)
{
}
#endif
