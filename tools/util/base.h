/* SPDX-License-Identifier: GPL-2.0 */
/* What every file of the tool uses. */
#ifndef KSTALL_UTIL_BASE_H
#define KSTALL_UTIL_BASE_H

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef unsigned long long u64;

#define ARRAY_SIZE(array) G_N_ELEMENTS(array)
#define BIT_ULL(nr) (1ULL << (nr))

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC 1000000000ULL

/* Points @row at each element of a GArray. */
#define for_each_row(row, array)                                                                   \
	for (guint row##_nr = 0;                                                                   \
	     row##_nr < (array)->len && ((row) = &g_array_index(array, typeof(*(row)), row##_nr)); \
	     row##_nr++)

/* For sorting: negative where @a is the larger. */
static inline int larger_first(u64 a, u64 b)
{
	return (a < b) - (a > b);
}

static inline int heavier_first(double a, double b)
{
	return (a < b) - (a > b);
}

/* A plain cast is undefined past either end. */
static inline u64 saturated(double value)
{
	return value >= 0x1p64 ? G_MAXUINT64 : value > 0 ? (u64)value : 0;
}

/* 0 where there is no whole. */
static inline double fraction(double part, double whole)
{
	return whole ? part / whole : 0;
}

#endif
