/* SPDX-License-Identifier: GPL-2.0 */
/* The ledger's buckets, shared by the module and the tool. */
#ifndef KSTALL_BUCKETS_H
#define KSTALL_BUCKETS_H

enum kst_bucket {
	KST_CPU,
	KST_CPU_FAULT,
	KST_CPU_RECLAIM,
	KST_CPU_SPIN,
	KST_RUNQ,
	KST_PREEMPTED,
	KST_LOCK,
	KST_RECLAIM,
	KST_FAULT,
	KST_FUTEX,
	KST_IO,
	KST_BLOCKED,
	KST_SLEEP,
	KST_NR_BUCKETS,
	/* Not a bucket: no time is ever booked under it in a thread's row. */
	KST_UNKNOWN = KST_NR_BUCKETS,
};

/* The buckets from here on are the off-CPU reasons. */
#define KST_FIRST_REASON KST_RUNQ
#define KST_NR_REASONS (KST_NR_BUCKETS - KST_FIRST_REASON)

/* Every name is zero-padded to this size, so it can be copied as a hist key. */
#define KST_BUCKET_NAME_LEN 16

static inline const char *kst_bucket_name(enum kst_bucket bucket)
{
	static const char names[][KST_BUCKET_NAME_LEN] = {
		[KST_CPU] = "cpu",
		[KST_CPU_FAULT] = "cpu_fault",
		[KST_CPU_RECLAIM] = "cpu_reclaim",
		[KST_CPU_SPIN] = "cpu_spin",
		[KST_RUNQ] = "runq",
		[KST_PREEMPTED] = "preempted",
		[KST_LOCK] = "lock",
		[KST_RECLAIM] = "reclaim",
		[KST_FAULT] = "fault",
		[KST_FUTEX] = "futex",
		[KST_IO] = "io",
		[KST_BLOCKED] = "blocked",
		[KST_SLEEP] = "sleep",
		[KST_UNKNOWN] = "unknown",
	};

	return names[bucket];
}

#endif
