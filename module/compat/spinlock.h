/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_COMPAT_SPINLOCK_H
#define KSTALL_COMPAT_SPINLOCK_H

#include <linux/kernel.h>
#include <linux/spinlock.h>
#include <linux/version.h>

#ifdef CONFIG_X86
#include <asm/cpufeature.h>
#endif

/* What a vCPU calls to halt until a spinlock is free: a no-op unless they are paravirtual. */
static inline void *kst_spinlock_wait_op(void)
{
#if !defined(CONFIG_X86) || !defined(CONFIG_PARAVIRT_SPINLOCKS)
	return NULL;
#elif LINUX_VERSION_CODE >= KERNEL_VERSION(7, 0, 0)
	return pv_ops_lock.wait;
#else
	return pv_ops.lock.wait;
#endif
}

/* An x86 guest without paravirtual spinlocks spins in a loop that has no tracepoint. */
static inline bool kst_spinlocks_bypass_queue(void)
{
#if defined(CONFIG_X86) && defined(CONFIG_PARAVIRT)
	char name[32];

	snprintf(name, sizeof(name), "%ps", kst_spinlock_wait_op());
	return boot_cpu_has(X86_FEATURE_HYPERVISOR) && !strstr(name, "_wait");
#else
	return false;
#endif
}

#endif
