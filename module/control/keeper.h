/* SPDX-License-Identifier: GPL-2.0 */
/* The thread that looks after the timelines, while KST_TIMELINES is active. Walker. */
#ifndef KSTALL_CONTROL_KEEPER_H
#define KSTALL_CONTROL_KEEPER_H

int kst_keeper_start(void);
void kst_keeper_stop(void);

/* Call it when a threshold has changed, or a timeline has started or ended. */
void kst_keeper_rearm(void);

#endif
