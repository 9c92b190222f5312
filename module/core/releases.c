// SPDX-License-Identifier: GPL-2.0
#include "releases.h"

#define TAKE_TRIES 32

static struct kst_release_log *take(struct kst_release_log *logs, u64 lock)
{
	struct kst_release_log *log =
		&logs[kst_hash_slot(kst_hash_add(0, lock), KST_RELEASE_LOGS - 1)];

	for (int i = 0; i < TAKE_TRIES; i++)
		if (!READ_ONCE(log->taken) && !cmpxchg(&log->taken, 0, 1))
			return log;
	kst_count(KST_LOST_OWNERS);
	return NULL;
}

static void give_back(struct kst_release_log *log)
{
	/* Pairs with the cmpxchg in take(). */
	smp_store_release(&log->taken, 0);
}

void kst_releases_add(struct kst_release_log *logs, u64 lock, const struct kst_who *who, u64 now)
{
	struct kst_release_log *log = take(logs, lock);

	if (!log)
		return;
	if (log->lock != lock) {
		/* The lock that has had this log may have pushed out releases of this one. */
		log->floor = log->count ? log->releases[log->count - 1].time : 0;
		log->lock = lock;
		log->count = 0;
	}
	if (log->count && log->releases[log->count - 1].who.pid == who->pid)
		log->count--;
	if (log->count == KST_RELEASES) {
		log->floor = log->releases[0].time;
		memmove(log->releases, log->releases + 1, --log->count * sizeof(*log->releases));
	}
	log->releases[log->count].time = now;
	log->releases[log->count++].who = *who;
	give_back(log);
}

/* The known tenures in [@from, @to], in order. Returns their number. */
u32 kst_releases_split(struct kst_release_log *logs, u64 lock, u64 from, u64 to,
		       struct kst_tenure tenures[KST_RELEASES])
{
	struct kst_release_log *log = take(logs, lock);
	u32 count = 0;

	if (!log)
		return 0;
	from = max(from, log->floor);
	for (u32 i = 0; log->lock == lock && i < log->count; i++) {
		u64 end = min(log->releases[i].time, to);

		if (end <= from)
			continue;
		tenures[count++] = (struct kst_tenure){ from, end, log->releases[i].who };
		from = end;
	}
	give_back(log);
	return count;
}
