/* SPDX-License-Identifier: GPL-2.0 */
/* Without CONFIG_KPROBES no probe registers, so no handler runs. */
#ifndef KSTALL_COMPAT_KPROBES_H
#define KSTALL_COMPAT_KPROBES_H

#include <linux/kprobes.h>

#ifndef CONFIG_KPROBES
#define get_kretprobe(...) ((struct kretprobe *)NULL)
#endif

#endif
