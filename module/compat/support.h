/* SPDX-License-Identifier: GPL-2.0 */
/* Stops the build, with one sentence, for a kernel that kstall can't run on. */
#ifndef KSTALL_COMPAT_SUPPORT_H
#define KSTALL_COMPAT_SUPPORT_H

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
#error "kstall needs Linux 6.1 or later."
#elif !defined(CONFIG_X86_64) && !defined(CONFIG_ARM64)
#error "kstall runs on x86-64 and arm64 only."
#elif defined(CONFIG_PREEMPT_RT)
#error "kstall does not support PREEMPT_RT, where spinlocks sleep."
#elif !defined(CONFIG_EVENT_TRACING) || !defined(CONFIG_KALLSYMS)
#error "kstall needs a kernel with CONFIG_EVENT_TRACING and CONFIG_KALLSYMS."
#endif

#endif
