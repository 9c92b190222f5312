/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the long stalls that have not ended. Walker. */
#ifndef KSTALL_CONTROL_OVERDUE_H
#define KSTALL_CONTROL_OVERDUE_H

#include <linux/types.h>

/* Raises their alarms, and returns when to look again, or KST_NEVER. */
u64 kst_find_overdue(void);

#endif
