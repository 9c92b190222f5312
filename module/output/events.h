/* SPDX-License-Identifier: GPL-2.0 */
/* The trace events. Include emit.h, not this. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kstall

#if !defined(KSTALL_OUTPUT_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define KSTALL_OUTPUT_EVENTS_H

#include <linux/tracepoint.h>

/* clang-format off */
TRACE_EVENT(offcpu,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task, u64 ns,
		 enum kst_bucket reason),
	TP_ARGS(thread, task, ns, reason),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, stack_id)
		KST_TIME_FIELDS
		__array(char, reason, KST_BUCKET_NAME_LEN)
		__field(unsigned long, wchan)
		__array(char, waker_comm, KST_NAME_LEN)
		__field(pid_t, waker_pid)
	),
	TP_fast_assign(
		struct kst_who waker = reason == KST_PREEMPTED ? KST_NOBODY : thread->waker;

		KST_ASSIGN_THREAD(thread, task);
		KST_ASSIGN_TIME(ns);
		__entry->stack_id = kst_wait_stack(thread, ns);
		memcpy(__entry->reason, kst_bucket_name(reason), KST_BUCKET_NAME_LEN);
		__entry->wchan = READ_ONCE(thread->wchan);
		memcpy(__entry->waker_comm, &waker.comm, KST_NAME_LEN);
		__entry->waker_pid = waker.pid;
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu reason=%s wchan=%ps stack_id=%u waker_comm=%s waker_pid=%d",
		  KST_THREAD_ARGS, __entry->us, __entry->reason, (void *)__entry->wchan,
		  __entry->stack_id, __entry->waker_comm, __entry->waker_pid)
);

TRACE_EVENT(runq,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task, u64 ns,
		 bool preempted, const struct kst_who *prev),
	TP_ARGS(thread, task, ns, preempted, prev),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, preempted)
		KST_TIME_FIELDS
		__array(char, prev_comm, KST_NAME_LEN)
		__field(pid_t, prev_pid)
		__field(int, prio)
	),
	TP_fast_assign(
		KST_ASSIGN_THREAD(thread, task);
		KST_ASSIGN_TIME(ns);
		__entry->preempted = preempted;
		memcpy(__entry->prev_comm, &prev->comm, KST_NAME_LEN);
		__entry->prev_pid = prev->pid;
		__entry->prio = task->prio;
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu preempted=%u prio=%d prev_comm=%s prev_pid=%d",
		  KST_THREAD_ARGS, __entry->us, __entry->preempted, __entry->prio,
		  __entry->prev_comm, __entry->prev_pid)
);

TRACE_EVENT(slice,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task, u64 ns,
		 bool preempted),
	TP_ARGS(thread, task, ns, preempted),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, preempted)
		KST_TIME_FIELDS
	),
	TP_fast_assign(
		KST_ASSIGN_THREAD(thread, task);
		KST_ASSIGN_TIME(ns);
		__entry->preempted = preempted;
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu preempted=%u",
		  KST_THREAD_ARGS, __entry->us, __entry->preempted)
);
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH output
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE events
#include <trace/define_trace.h>
