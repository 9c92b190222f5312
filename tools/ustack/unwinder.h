/* SPDX-License-Identifier: GPL-2.0 */
/* Has a worker unwind the module's copies of user stacks. One thread makes all calls. */
#ifndef KSTALL_USTACK_UNWINDER_H
#define KSTALL_USTACK_UNWINDER_H

#include <stddef.h>

/* Gives each copy in @copies to shares_add(), with an empty trace if the worker has failed. */
void unwinder_run(const char *copies, size_t size);

/* Ends the worker, and with it its hold on any file. The next copy starts another. */
void unwinder_stop(void);

#endif
