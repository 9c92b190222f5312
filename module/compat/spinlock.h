/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_COMPAT_SPINLOCK_H
#define KSTALL_COMPAT_SPINLOCK_H

#include <linux/kernel.h>
#include <linux/spinlock.h>
#include <linux/version.h>

#ifdef CONFIG_X86
#include <asm/cpufeature.h>
#endif

static inline void *kst_spinlock_slowpath(void)
{
#if !defined(CONFIG_X86) || !defined(CONFIG_PARAVIRT_SPINLOCKS)
	return NULL;
#elif LINUX_VERSION_CODE >= KERNEL_VERSION(7, 0, 0)
	return pv_ops_lock.queued_spin_lock_slowpath;
#else
	return pv_ops.lock.queued_spin_lock_slowpath;
#endif
}

/* An x86 guest without paravirtual spinlocks spins in a loop that has no tracepoint. */
static inline bool kst_spinlocks_bypass_queue(void)
{
#if defined(CONFIG_X86) && defined(CONFIG_PARAVIRT)
	char name[8];

	snprintf(name, sizeof(name), "%ps", kst_spinlock_slowpath());
	return boot_cpu_has(X86_FEATURE_HYPERVISOR) && !str_has_prefix(name, "__pv_");
#else
	return false;
#endif
}

#endif
