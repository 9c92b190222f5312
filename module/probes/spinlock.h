/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_PROBES_SPINLOCK_H
#define KSTALL_PROBES_SPINLOCK_H

#include <linux/types.h>

/* Whether contended spinlocks miss the tracepoints, as kst_spinlocks_check() found. */
extern bool kst_spinlocks_hidden;

void kst_spinlocks_check(void);

#endif
