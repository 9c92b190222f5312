/* SPDX-License-Identifier: GPL-2.0 */
/* Unwinds the module's copies of user stacks with libdwfl. */
#ifndef KSTALL_USER_UNWIND_H
#define KSTALL_USER_UNWIND_H

#include <kstall/user.h>

#include "user/trace.h"

/* What an earlier unwinding depended on. Free it with g_free(). */
struct memo;

/* Where *@memo still holds, that is the answer; else it is replaced. It starts as NULL. */
const struct trace *unwind(const struct kst_copy *copy, struct memo **memo);

#endif
