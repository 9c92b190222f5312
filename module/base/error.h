/* SPDX-License-Identifier: GPL-2.0 */
/* The cause of the last failure, for the status table. Under kst_mutex. */
#ifndef KSTALL_BASE_ERROR_H
#define KSTALL_BASE_ERROR_H

#include <linux/compiler.h>

__printf(2, 3) int kst_fail(int err, const char *format, ...);
const char *kst_last_error(void);

#endif
