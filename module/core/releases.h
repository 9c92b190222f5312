/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who has lately let go of each contended lock of user space. Whoever unlocks one that has waiters
 * wakes one of them, so the time between two such wakeups is the second waker's. A wait that spans
 * several can thus be split among their holders. Any context.
 */
#ifndef KSTALL_CORE_RELEASES_H
#define KSTALL_CORE_RELEASES_H

#include "thread.h"

#define KST_RELEASE_LOGS 1024
#define KST_RELEASES 8

struct kst_release_log {
	u64 lock;
	u64 floor; /* nothing is known of the time before */
	u32 taken;
	u32 count;
	struct {
		u64 time;
		struct kst_who who;
	} releases[KST_RELEASES]; /* oldest first */
};

void kst_releases_add(struct kst_release_log *logs, u64 lock, const struct kst_who *who, u64 now);
u32 kst_releases_split(struct kst_release_log *logs, u64 lock, u64 from, u64 to,
		       struct kst_tenure tenures[KST_RELEASES]);

#endif
