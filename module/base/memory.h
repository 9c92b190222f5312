/* SPDX-License-Identifier: GPL-2.0 */
/* The memory of the tables, beside kst_alloc(). Process context. */
#ifndef KSTALL_BASE_MEMORY_H
#define KSTALL_BASE_MEMORY_H

#include <linux/types.h>

/* Like kst_alloc(), on the node of @cpu. */
void *kst_alloc_near(unsigned int cpu, size_t size);
size_t kst_memory_used(void);
/* What the default sizes are divided by on this machine. */
unsigned int kst_shrinkage(void);

#endif
