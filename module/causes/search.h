/* SPDX-License-Identifier: GPL-2.0 */
/* Finds who holds the file locks that threads wait for, and who reads their full pipes and sockets. */
#ifndef KSTALL_CAUSES_SEARCH_H
#define KSTALL_CAUSES_SEARCH_H

#include <linux/types.h>

/*
 * For the waits of the open window that have lasted for @min_ns. Returns whether younger ones are
 * left. Walker.
 */
bool kst_search_owners(u64 min_ns);

#endif
