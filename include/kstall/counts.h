/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The counts in the module's status, in their order. See Documentation/module.md. Each is
 *
 *	C(its id, its key, what was lost or NULL, the setting to raise or NULL)
 *
 * where the words for a loss read on from the number.
 */
#ifndef KSTALL_COUNTS_H
#define KSTALL_COUNTS_H

/* clang-format off */
#define KST_COUNTS(C)										\
	C(KST_LOST_STACKS, "lost_stacks",							\
	  "waits or samples found no room for their stack", "max_stacks")			\
	C(KST_LOST_UNWINDS, "lost_unwinds", "stacks could not be walked", NULL)			\
	C(KST_LOST_WAITS, "lost_waits", "waits are summed under [lost]", "max_stacks")		\
	C(KST_LOST_THREADS, "lost_threads", "threads are summed in the row [lost]", "max_threads") \
	C(KST_LOST_NAMES, "lost_names", "earlier names of threads found no room", "max_threads") \
	C(KST_LOST_UNTRACKED, "lost_untracked", "threads were not followed at all", "max_threads") \
	C(KST_LOST_MOVES, "lost_moves", "changes of bucket were missed", NULL)			\
	C(KST_LOST_FAULT_CPUS, "lost_fault_cpus", "CPUs could not report their page faults", NULL) \
	C(KST_LOST_FAULT_CALLS, "lost_fault_calls",						\
	  "calls that take faults in bulk count as plain CPU time", NULL)			\
	C(KST_LOST_WAKERS, "lost_wakers", "waits found no room for their waker", "max_stacks")	\
	C(KST_LOST_PREEMPTORS, "lost_preemptors",						\
	  "preemptors found no room, and count as unknown", "max_threads")			\
	C(KST_LOST_LOCKS, "lost_locks",								\
	  "lock waits are summed by caller, without their lock", "max_threads")			\
	C(KST_LOST_HOLDERS, "lost_holders",							\
	  "stretches of lock waits found no room for their holder", "max_threads")		\
	C(KST_LOST_FUTEXES, "lost_futexes",							\
	  "futex waits found no room for their address", "max_threads")				\
	C(KST_LOST_LOCK_QUEUES, "lost_lock_queues",						\
	  "lock waits have no queue length and no holder", NULL)				\
	C(KST_LOST_LABELS, "lost_labels", "names of locks or callers found no room", NULL)	\
	C(KST_LOST_CAUSES, "lost_causes", "stretches of time went without their cause",		\
	  "max_threads")									\
	C(KST_LOST_OBJECTS, "lost_objects", "names of causes' objects found no room", NULL)	\
	C(KST_LOST_OWNERS, "lost_owners", "waits or dirtied pages went without their owner",	\
	  "max_threads")									\
	C(KST_LOST_WORST, "lost_worst", "stalls lost the race for a place in worst", NULL)	\
	C(KST_LOST_RECORDS, "lost_records", "copies from the timeline found no room", NULL)	\
	C(KST_LOST_REQUESTS, "lost_requests", "block requests fired no event", "max_threads")	\
	C(KST_LOST_RETURNS, "lost_returns", "calls fired no event", "max_threads")		\
	C(KST_LOST_SAMPLES, "lost_samples", "samples are summed under [lost]", "max_stacks")	\
	C(KST_LOST_SAMPLE_CPUS, "lost_sample_cpus",						\
	  "CPUs came online and could not be sampled", NULL)					\
	C(KST_LOST_THROTTLES, "lost_throttles",							\
	  "times perf stopped the sampler until the next tick; lower sample_hz", NULL)		\
	C(KST_LOST_USER_STACKS, "lost_user_stacks",						\
	  "user stacks found no room in the module", "max_stacks")				\
	C(KST_LOST_USER_FILES, "lost_user_files", "user frames found no room for their file", NULL) \
	C(KST_LOST_USER_COPIES, "lost_user_copies",						\
	  "user stacks could not be copied for unwinding", NULL)				\
	C(KST_USER_COPIES, "user_copies", NULL, NULL)						\
	C(KST_IDLE_THROTTLES, "idle_throttles", NULL, NULL)					\
	C(KST_FOLDED_THREADS, "folded_threads", NULL, NULL)					\
	C(KST_UNFINISHED_FAULTS, "unfinished_faults",						\
	  "page faults failed, and count as plain CPU time", NULL)				\
	C(KST_SKIPPED_EVENTS, "skipped_events", NULL, NULL)					\
	C(KST_REUSED_STACKS, "reused_stacks", NULL, NULL)					\
	C(KST_UNWINDS, "unwinds", NULL, NULL)							\
	C(KST_FULL_UNWINDS, "full_unwinds", NULL, NULL)						\
	C(KST_WRONG_UNWINDS, "wrong_unwinds", NULL, NULL)
/* clang-format on */

#endif
