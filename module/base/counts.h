/* SPDX-License-Identifier: GPL-2.0 */
/* The counts in the status table; core/base.h lists them. Under kst_mutex. */
#ifndef KSTALL_BASE_COUNTS_H
#define KSTALL_BASE_COUNTS_H

#include "core/base.h"

void kst_count_many(enum kst_count which, u64 count);
u64 kst_count_read(enum kst_count which);
void kst_counts_reset(void);

#endif
