/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_COMPAT_TIMERS_H
#define KSTALL_COMPAT_TIMERS_H

#include <linux/hrtimer.h>

#if KST_HAS_HRTIMER_BASES_H
#include <linux/hrtimer_bases.h>
#endif

#endif
