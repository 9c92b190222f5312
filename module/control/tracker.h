/* SPDX-License-Identifier: GPL-2.0 */
/* Starts and stops following threads. Walker. */
#ifndef KSTALL_CONTROL_TRACKER_H
#define KSTALL_CONTROL_TRACKER_H

int kst_tracker_start(void);
void kst_tracker_settle(void);
void kst_tracker_stop_stacks(void);
void kst_tracker_stop(void);

#endif
