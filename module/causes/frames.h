/* SPDX-License-Identifier: GPL-2.0 */
/* What the functions on a kernel stack say that a thread waits for. */
#ifndef KSTALL_CAUSES_FRAMES_H
#define KSTALL_CAUSES_FRAMES_H

#include <linux/types.h>

/*
 * The kst_why() of the innermost frame that tells, or 0. Some tell only of a wait that is
 * @interruptible. Probes, or under RCU.
 */
u32 kst_why_of_frames(const unsigned long *frames, unsigned int depth, bool interruptible);
void kst_frames_init(void);

#endif
