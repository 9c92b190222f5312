/* SPDX-License-Identifier: GPL-2.0 */
/* Times block requests, for their event. Under kst_mutex. */
#ifndef KSTALL_PROBES_BLOCK_H
#define KSTALL_PROBES_BLOCK_H

#include <linux/types.h>

int kst_block_start(void);
void kst_block_census(u32 census);
void kst_block_stop(void);

#endif
