/* SPDX-License-Identifier: GPL-2.0 */
/* What a probe needs in order to fire kstall's trace events. */
#ifndef KSTALL_OUTPUT_EMIT_H
#define KSTALL_OUTPUT_EMIT_H

#include <linux/cgroup.h>

#include "kstall.h"
#include "probes/contention.h"
#include "sampler.h"

/* An interval whose start was not seen gets no event, since its length would be wrong. */
static inline bool kst_is_whole(bool partial)
{
	if (unlikely(partial))
		kst_count(KST_SKIPPED_EVENTS);
	return !partial;
}

/* Probes. */
static inline u64 kst_cgroup_id(const struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	return cgroup_id(rcu_dereference_sched(task->cgroups)->dfl_cgrp);
#else
	return 0;
#endif
}

static inline u32 kst_wait_stack(u32 stack, u64 ns)
{
	return ns < READ_ONCE(kst_config.min_us) * NSEC_PER_USEC ? KST_STACK_SHORT : stack;
}

/* The fields that every event starts with: the thread that it is about. */
/* clang-format off */
#define KST_THREAD_FIELDS			\
	__array(char, comm, KST_NAME_LEN)	\
	__field(pid_t, pid)			\
	__field(pid_t, tgid)			\
	__field(u64, cgroup_id)			\
	__field(u32, selected)
/* clang-format on */

#define KST_ASSIGN_THREAD(thread, task)                                   \
	do {                                                              \
		memcpy(__entry->comm, &(thread)->who.comm, KST_NAME_LEN); \
		__entry->pid = (thread)->who.pid;                         \
		__entry->tgid = (thread)->tgid;                           \
		__entry->cgroup_id = kst_cgroup_id(task);                 \
		__entry->selected = READ_ONCE((thread)->selected);        \
	} while (0)

#define KST_TIME_FIELDS __field(u64, ns) __field(u64, us)

#define KST_ASSIGN_TIME(length)                       \
	do {                                          \
		__entry->ns = (length);               \
		__entry->us = kst_to_us(__entry->ns); \
	} while (0)

#define KST_THREAD_FORMAT "comm=%s pid=%d tgid=%d cgroup_id=%llu selected=%u"
#define KST_THREAD_ARGS \
	__entry->comm, __entry->pid, __entry->tgid, __entry->cgroup_id, __entry->selected

#include "events.h"

#endif
