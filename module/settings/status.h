/* SPDX-License-Identifier: GPL-2.0 */
/* The text of the status table. Under kst_mutex. */
#ifndef KSTALL_SETTINGS_STATUS_H
#define KSTALL_SETTINGS_STATUS_H

#include "events/fields.h"

/* The text is the caller's to kfree(), or NULL. */
char *kst_status_now(void);
char *kst_status_of_window(void);
char *kst_status_of_excerpt(const struct kst_alarm *span, u64 missed);
void kst_status_freeze(void);
void kst_status_set_aside(void);
void kst_status_put_back(void);

#endif
