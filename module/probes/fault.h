/* SPDX-License-Identifier: GPL-2.0 */
/* The probes of page faults. Under kst_mutex. */
#ifndef KSTALL_PROBES_FAULT_H
#define KSTALL_PROBES_FAULT_H

#include <linux/types.h>

int kst_faults_start(void);
void kst_faults_stop(void);

/* gup.c */
void kst_gup_start(void);
void kst_gup_stop(void);
void kst_gup_count_misses(void);
bool kst_gup_is_hidden(void);

#endif
