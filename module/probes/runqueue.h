/* SPDX-License-Identifier: GPL-2.0 */
/* How many threads wait for each CPU, while KST_RUNQ_LENGTHS is active. */
#ifndef KSTALL_PROBES_RUNQUEUE_H
#define KSTALL_PROBES_RUNQUEUE_H

#include <linux/types.h>

u32 kst_runq_length(void);

int kst_runq_start(void);
void kst_runq_settle(void);
void kst_runq_stop(void);

#endif
