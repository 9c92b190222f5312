/* SPDX-License-Identifier: GPL-2.0 */
/* The causes that split a bucket, shared by the module and the tool. See Documentation/concepts.md. */
#ifndef KSTALL_CAUSES_H
#define KSTALL_CAUSES_H

#include <kstall/buckets.h>

enum kst_class {
	KST_STALLED,
	KST_RUNNING,
	KST_WAITING, /* idle, unless a thread ends it */
	KST_IDLING,
	KST_NR_CLASSES,
	KST_AS_BUCKET = KST_NR_CLASSES,
};

/* C(its id, its name, its class, what the thread is doing, the word before its object) */
/* clang-format off */
#define KST_CAUSE_LIST(C)									\
	C(OTHER, "other", KST_AS_BUCKET, NULL, NULL)						\
	C(WORK, "work", KST_RUNNING, NULL, NULL)						\
	C(HARDIRQ, "hardirq", KST_STALLED, "interrupted", "by")					\
	C(SOFTIRQ, "softirq", KST_STALLED, "interrupted by a softirq", "for")			\
	C(STEAL, "steal", KST_STALLED, "on a vCPU that the host had taken", NULL)		\
	C(IRQS_OFF, "irqs_off", KST_STALLED, "held up by masked interrupts", "in")		\
	C(PREEMPT_OFF, "preempt_off", KST_STALLED, "held up by disabled preemption", "in")	\
	C(LATE_TIMER, "late_timer", KST_STALLED, "waiting for a timer that was due", NULL)	\
	C(QUEUE, "queue", KST_STALLED, NULL, NULL)						\
	C(QUOTA, "quota", KST_STALLED, "throttled by cpu.max", "of")				\
	C(RT_LIMIT, "rt_limit", KST_STALLED, "throttled by real-time bandwidth", NULL)		\
	C(DISK, "disk", KST_STALLED, "waiting for the disk", "")				\
	C(IO_LIMIT, "io_limit", KST_STALLED, "throttled by io.max", "of")			\
	C(DIRTY, "dirty", KST_STALLED, "paused for dirty pages", "on")				\
	C(JOURNAL, "journal", KST_STALLED, "waiting for a journal commit", NULL)		\
	C(REMOTE_FS, "remote_fs", KST_STALLED, "waiting for a file server", "over")		\
	C(MEMORY_HIGH, "memory_high", KST_STALLED, "held at memory.high", "of")			\
	C(COMPACTION, "compaction", KST_STALLED, "compacting memory, as for huge pages", NULL)	\
	C(RCU, "rcu", KST_STALLED, "waiting for an RCU grace period", NULL)			\
	C(KERNEL_LOCK, "kernel_lock", KST_STALLED, NULL, "")					\
	C(MUTEX, "mutex", KST_STALLED, "waiting for the mutex", "")				\
	C(FILE_LOCK, "file_lock", KST_STALLED, "waiting for a file lock", "on")			\
	C(PIPE_WRITE, "pipe_write", KST_STALLED, "blocked on a full pipe", NULL)		\
	C(SOCKET_WRITE, "socket_write", KST_STALLED, "blocked on a full socket", NULL)		\
	C(STOPPED, "stopped", KST_STALLED, "stopped, traced or frozen", NULL)			\
	C(CHILD, "child", KST_WAITING, "waiting for a child to end", NULL)			\
	C(PIPE_READ, "pipe_read", KST_WAITING, "waiting to read a pipe", NULL)			\
	C(SOCKET_READ, "socket_read", KST_WAITING, "waiting to read a socket", NULL)		\
	C(POLL, "poll", KST_WAITING, "polling", NULL)						\
	C(CONDITION, "condition", KST_WAITING, "waiting for the condition", "")			\
	C(TIMER, "timer", KST_IDLING, "asleep on a timer", NULL)				\
	C(PARKED, "parked", KST_IDLING, "parked", NULL)
/* clang-format on */

#define KST_CAUSE_ID(id, ...) KST_FOR_##id,

enum kst_cause {
	KST_NO_CAUSE, /* none has been named: see kst_plain_cause() */
	KST_CAUSE_LIST(KST_CAUSE_ID) KST_NR_CAUSES,
};

/* There is a total for each cause, and then one for the cause "other" in each bucket. */
#define KST_NR_TOTALS (KST_NR_CAUSES + KST_NR_BUCKETS)

/* Every name is zero-padded to these sizes, so it can be copied as a hist key. */
#define KST_CAUSE_NAME_LEN 16
#define KST_OBJECT_LEN 128

#define KST_CAUSE_NAME(id, name, ...) name,
#define KST_CAUSE_CLASS(id, name, class, ...) class,

static inline const char *kst_cause_name(enum kst_cause cause)
{
	static const char names[][KST_CAUSE_NAME_LEN] = { "other", KST_CAUSE_LIST(KST_CAUSE_NAME) };

	return names[cause];
}

/* What takes the part of @bucket that no cause has been named for. */
static inline enum kst_cause kst_plain_cause(enum kst_bucket bucket)
{
	if (bucket == KST_RUNQ || bucket == KST_PREEMPTED)
		return KST_FOR_QUEUE;
	if (bucket == KST_LOCK || bucket == KST_CPU_SPIN)
		return KST_FOR_KERNEL_LOCK;
	return bucket == KST_CPU ? KST_FOR_WORK : KST_FOR_OTHER;
}

static inline enum kst_class kst_class_of(enum kst_cause cause, enum kst_bucket bucket)
{
	static const unsigned char classes[] = { KST_AS_BUCKET, KST_CAUSE_LIST(KST_CAUSE_CLASS) };

	if (classes[cause] != KST_AS_BUCKET)
		return (enum kst_class)classes[cause];
	if (bucket == KST_FUTEX || bucket == KST_SLEEP)
		return bucket == KST_FUTEX ? KST_WAITING : KST_IDLING;
	return bucket == KST_CPU ? KST_RUNNING : KST_STALLED;
}

/* The object of these is the address of a futex. */
static inline int kst_cause_has_address(enum kst_cause cause)
{
	return cause == KST_FOR_MUTEX || cause == KST_FOR_CONDITION;
}

/* For these, one thread has the lock or the other end. */
static inline int kst_cause_has_owner(enum kst_cause cause)
{
	return cause >= KST_FOR_MUTEX && cause <= KST_FOR_SOCKET_WRITE;
}

#endif
