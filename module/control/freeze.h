/* SPDX-License-Identifier: GPL-2.0 */
/* Stops the window's timeline, and starts it again. Walker. */
#ifndef KSTALL_CONTROL_FREEZE_H
#define KSTALL_CONTROL_FREEZE_H

#include "account/alarms.h"

/* Completes a freeze that a probe has begun, if there is one. */
void kst_freeze_settle(void);

int kst_freeze_set(bool frozen);
void kst_freeze_arm(struct kst_threshold over);

/* The latest window's timeline if a freeze has stopped it, or NULL. */
const struct kst_timeline *kst_frozen_timeline(void);

/* Whether a freeze can still come, so that a reader is to wait for it. */
bool kst_freeze_is_awaited(void);

#endif
