/* SPDX-License-Identifier: GPL-2.0 */
/* What every file of the tool uses. */
#ifndef KSTALL_UTIL_BASE_H
#define KSTALL_UTIL_BASE_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

typedef unsigned long long u64;

#define ARRAY_SIZE(array) G_N_ELEMENTS(array)
#define BIT_ULL(nr) (1ULL << (nr))

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC 1000000000ULL

/* For sorting: negative where @a is the larger. */
static inline int larger_first(u64 a, u64 b)
{
	return (a < b) - (a > b);
}

#endif
