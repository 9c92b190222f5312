/* SPDX-License-Identifier: GPL-2.0 */
/* What the definitions of the trace events are made of. */
#ifndef KSTALL_EVENTS_FIELDS_H
#define KSTALL_EVENTS_FIELDS_H

#include <linux/cgroup.h>

#include "base/active.h"
#include "base/clock.h"
#include "base/config.h"
#include "base/objects.h"
#include "core/locks.h"
#include "core/sources.h"
#include "kstack/stacks.h"

/* The census of a cut event whose interval has ended, but began before the hooks. */
#define KST_BEGAN_BEFORE 0

/* An interval whose start was not seen gets only a cut event, since its length is not known. */
static inline bool kst_is_whole(bool partial)
{
	if (unlikely(partial))
		kst_count(KST_SKIPPED_EVENTS);
	return !partial;
}

/* Probes, or under RCU. */
static inline u64 kst_cgroup_id(const struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	return cgroup_id(rcu_dereference_raw(task->cgroups)->dfl_cgrp);
#else
	return 0;
#endif
}

static inline u32 kst_wait_stack(u32 stack, u64 ns)
{
	return ns < READ_ONCE(kst_config.min_us) * NSEC_PER_USEC ? KST_STACK_SHORT : stack;
}

/* Who an event is about, for one that fires after its thread may have gone, or has none. */
struct kst_subject {
	struct kst_who who;
	u64 cgroup_id;
	u32 tgid;
	bool selected;
};

/* A long stall, or a span that a listener has asked about, whose bucket is KST_UNKNOWN. */
struct kst_alarm {
	u64 from; /* by kst_now() */
	u64 time_of_day; /* then */
	u64 ns;
	u64 what;
	struct kst_who who;
	u32 tgid;
	u8 bucket;
	bool unfinished;
};

#define KST_WORD_LEN 16
#define KST_DISK_NAME_LEN 32
#define KST_FUNCTION_NAME_LEN 64
#define KST_HANDLER_NAME_LEN 32
#define KST_NR_ARGS 6

/* What is known of a call when it begins. */
struct kst_call {
	u64 start;
	u64 interval_ns;
	unsigned long args[KST_NR_ARGS];
	bool first;
};

/* The fields that every event starts with: the thread that it is about. */
/* clang-format off */
#define KST_THREAD_FIELDS			\
	__array(char, comm, KST_NAME_LEN)	\
	__field(pid_t, pid)			\
	__field(pid_t, tgid)			\
	__field(u64, cgroup_id)			\
	__field(u32, selected)
/* clang-format on */

#define KST_ASSIGN_WHO(thread, cgroup)                                    \
	do {                                                              \
		memcpy(__entry->comm, &(thread)->who.comm, KST_NAME_LEN); \
		__entry->pid = (thread)->who.pid;                         \
		__entry->tgid = (thread)->tgid;                           \
		__entry->cgroup_id = (cgroup);                            \
		__entry->selected = READ_ONCE((thread)->selected);        \
	} while (0)

#define KST_ASSIGN_THREAD(thread, task) KST_ASSIGN_WHO(thread, kst_cgroup_id(task))
#define KST_ASSIGN_SUBJECT(subject) KST_ASSIGN_WHO(subject, (subject)->cgroup_id)

#define KST_TIME_FIELDS __field(u64, ns) __field(u64, us)

#define KST_ASSIGN_TIME(length)                       \
	do {                                          \
		__entry->ns = (length);               \
		__entry->us = kst_to_us(__entry->ns); \
	} while (0)

/* clang-format off */
#define KST_CAUSE_FIELDS			\
	__array(char, cause, KST_CAUSE_NAME_LEN)	\
	__array(char, object, KST_OBJECT_LEN)
/* clang-format on */

static __always_inline void kst_assign_cause(char *cause, char *object, enum kst_bucket bucket,
					     u64 what)
{
	memcpy(cause, kst_cause_name(kst_cause_in(bucket, what)), KST_CAUSE_NAME_LEN);
	memset(object, 0, KST_OBJECT_LEN);
	object[0] = '-';
	if (kst_why_object(what)) {
		char address[KST_ADDRESS_LEN];

		strscpy(object, kst_object_text(READ_ONCE(kst_objects), what, address),
			KST_OBJECT_LEN);
	}
}

#define KST_THREAD_FORMAT "comm=%s pid=%d tgid=%d cgroup_id=%llu selected=%u"
#define KST_THREAD_ARGS \
	__entry->comm, __entry->pid, __entry->tgid, __entry->cgroup_id, __entry->selected

/* An event has a twin, NAME_cut, for the intervals of which only a part was seen. */
/* clang-format off */
#define KST_INTERVAL_EVENT(name, proto, args, tstruct, assign, print)				\
	TRACE_EVENT(name, PARAMS(proto), PARAMS(args), PARAMS(tstruct), PARAMS(assign),	\
		    PARAMS(print))								\
	TRACE_EVENT(name##_cut, PARAMS(u32 census, proto), PARAMS(census, args),		\
		    PARAMS(tstruct __field(u32, census)),					\
		    PARAMS(__entry->census = census; assign), PARAMS(print))
/* clang-format on */

/* The features that run while the event has a consumer. control/consumers.c gives it a meaning. */
#define KST_EVENT_NEEDS(event, features) static_assert((features) >= 0, #event)

#endif
