/* SPDX-License-Identifier: GPL-2.0 */
/* What kst_alloc() has handed out. */
#ifndef KSTALL_BASE_MEMORY_H
#define KSTALL_BASE_MEMORY_H

#include <linux/types.h>

size_t kst_memory_used(void);

#endif
