/* SPDX-License-Identifier: GPL-2.0 */
/* The trace events. Include emit.h, not this. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kstall

#if !defined(KSTALL_OUTPUT_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define KSTALL_OUTPUT_EVENTS_H

#include <linux/tracepoint.h>

/* clang-format off */
KST_INTERVAL_EVENT(offcpu,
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
		__entry->stack_id = kst_wait_stack(READ_ONCE(thread->stack), ns);
		memcpy(__entry->reason, kst_bucket_name(reason), KST_BUCKET_NAME_LEN);
		__entry->wchan = READ_ONCE(thread->wchan);
		memcpy(__entry->waker_comm, &waker.comm, KST_NAME_LEN);
		__entry->waker_pid = waker.pid;
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu reason=%s wchan=%ps stack_id=%u waker_comm=%s waker_pid=%d",
		  KST_THREAD_ARGS, __entry->us, __entry->reason, (void *)__entry->wchan,
		  __entry->stack_id, __entry->waker_comm, __entry->waker_pid)
);

KST_INTERVAL_EVENT(runq,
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

KST_INTERVAL_EVENT(slice,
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

KST_INTERVAL_EVENT(lock,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task, u64 ns,
		 const struct kst_lock_wait *wait, const struct kst_verdict *verdict),
	TP_ARGS(thread, task, ns, wait, verdict),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, stack_id)
		KST_TIME_FIELDS
		__array(char, type, KST_LOCK_TYPE_LEN)
		__array(char, name, KST_LABEL_LEN)
		__field(unsigned long, addr)
		__field(unsigned long, caller)
		__array(char, caller_name, KST_LABEL_LEN)
		__array(char, holder_comm, KST_NAME_LEN)
		__array(char, holder_state, KST_BUCKET_NAME_LEN)
		__field(pid_t, holder_pid)
		__field(u32, waiters)
		__field(u32, read)
	),
	TP_fast_assign(
		KST_ASSIGN_THREAD(thread, task);
		KST_ASSIGN_TIME(ns);
		__entry->selected = wait->selected;
		__entry->stack_id = kst_wait_stack(wait->site.stack, ns);
		memcpy(__entry->type, kst_lock_type_name(wait->site.names.type), KST_LOCK_TYPE_LEN);
		memcpy(__entry->name, kst.labels[wait->site.names.name].text, KST_LABEL_LEN);
		__entry->addr = (unsigned long)wait->site.addr;
		__entry->caller = wait->site.caller;
		memcpy(__entry->caller_name, kst.labels[wait->site.names.caller].text, KST_LABEL_LEN);
		memcpy(__entry->holder_comm, &verdict->holder.comm, KST_NAME_LEN);
		memcpy(__entry->holder_state, kst_bucket_name(verdict->state), KST_BUCKET_NAME_LEN);
		__entry->holder_pid = verdict->holder.pid;
		__entry->waiters = wait->waiters;
		__entry->read = wait->reads;
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu type=%s read=%u name=%s addr=0x%lx caller=%s stack_id=%u waiters=%u holder_comm=%s holder_pid=%d holder_state=%s",
		  KST_THREAD_ARGS, __entry->us, __entry->type, __entry->read, __entry->name,
		  __entry->addr, __entry->caller_name, __entry->stack_id, __entry->waiters,
		  __entry->holder_comm, __entry->holder_pid, __entry->holder_state)
);

TRACE_EVENT(sample,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task,
		 const struct kst_sample *sample, const struct kst_event *source, u32 runq_len),
	TP_ARGS(thread, task, sample, source, runq_len),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, stack_id)
		__array(char, event, KST_EVENT_NAME_LEN)
		__field(unsigned long, ip)
		__field(u64, weight)
		__array(char, context, KST_CONTEXT_NAME_LEN)
		__field(u32, nmi)
		__field(u32, irqs_off)
		__field(u32, held_back)
		__field(u32, runq_len)
	),
	TP_fast_assign(
		KST_ASSIGN_THREAD(thread, task);
		__entry->stack_id = sample->stack;
		memcpy(__entry->event, source->name, KST_EVENT_NAME_LEN);
		__entry->ip = sample->ip;
		__entry->weight = sample->weight;
		memcpy(__entry->context, kst_context_name(sample->context), KST_CONTEXT_NAME_LEN);
		__entry->nmi = source->arrival == KST_BY_NMI;
		__entry->irqs_off = sample->irqs == KST_IRQS_OFF;
		__entry->held_back = sample->irqs == KST_IRQS_HELD_BACK;
		__entry->runq_len = runq_len;
	),
	TP_printk(KST_THREAD_FORMAT " event=%s ip=%pS stack_id=%u weight=%llu context=%s nmi=%u irqs_off=%u held_back=%u runq_len=%u",
		  KST_THREAD_ARGS, __entry->event, (void *)__entry->ip, __entry->stack_id,
		  __entry->weight, __entry->context, __entry->nmi, __entry->irqs_off,
		  __entry->held_back, __entry->runq_len)
);

KST_INTERVAL_EVENT(reclaim,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task, u64 ns,
		 const char *kind, int order, unsigned long nr_reclaimed),
	TP_ARGS(thread, task, ns, kind, order, nr_reclaimed),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, order)
		KST_TIME_FIELDS
		__array(char, kind, KST_WORD_LEN)
		__field(u64, nr_reclaimed)
	),
	TP_fast_assign(
		KST_ASSIGN_THREAD(thread, task);
		KST_ASSIGN_TIME(ns);
		strscpy_pad(__entry->kind, kind, KST_WORD_LEN);
		__entry->order = order;
		__entry->nr_reclaimed = nr_reclaimed;
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu kind=%s order=%u nr_reclaimed=%llu",
		  KST_THREAD_ARGS, __entry->us, __entry->kind, __entry->order,
		  __entry->nr_reclaimed)
);

KST_INTERVAL_EVENT(fault,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task, u64 ns,
		 bool major, u64 addr),
	TP_ARGS(thread, task, ns, major, addr),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, major)
		KST_TIME_FIELDS
		__field(u64, addr)
	),
	TP_fast_assign(
		KST_ASSIGN_THREAD(thread, task);
		KST_ASSIGN_TIME(ns);
		__entry->major = major;
		__entry->addr = addr;
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu major=%u addr=0x%llx",
		  KST_THREAD_ARGS, __entry->us, __entry->major, __entry->addr)
);

#ifdef CONFIG_BLOCK
KST_INTERVAL_EVENT(block_io,
	TP_PROTO(const struct kst_subject *subject, u64 ns, u64 queue_ns, const char *disk,
		 const char *op, u32 bytes),
	TP_ARGS(subject, ns, queue_ns, disk, op, bytes),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, bytes)
		KST_TIME_FIELDS
		__field(u64, queue_us)
		__array(char, disk, KST_DISK_NAME_LEN)
		__array(char, op, KST_WORD_LEN)
	),
	TP_fast_assign(
		KST_ASSIGN_SUBJECT(subject);
		KST_ASSIGN_TIME(ns);
		__entry->bytes = bytes;
		__entry->queue_us = kst_to_us(queue_ns);
		strscpy_pad(__entry->disk, disk, KST_DISK_NAME_LEN);
		strscpy_pad(__entry->op, op, KST_WORD_LEN);
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu disk=%s op=%s bytes=%u queue_us=%llu",
		  KST_THREAD_ARGS, __entry->us, __entry->disk, __entry->op, __entry->bytes,
		  __entry->queue_us)
);
#endif

KST_INTERVAL_EVENT(func,
	TP_PROTO(const struct kst_subject *subject, u64 ns, const char *name,
		 const struct kst_call *began, s64 retval),
	TP_ARGS(subject, ns, name, began, retval),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, first)
		KST_TIME_FIELDS
		__array(char, name, KST_FUNCTION_NAME_LEN)
		__field(s64, retval)
		__field(u64, arg0)
		__field(u64, arg1)
		__field(u64, arg2)
		__field(u64, arg3)
		__field(u64, arg4)
		__field(u64, arg5)
		__field(u64, interval_us)
	),
	TP_fast_assign(
		KST_ASSIGN_SUBJECT(subject);
		KST_ASSIGN_TIME(ns);
		memcpy(__entry->name, name, KST_FUNCTION_NAME_LEN);
		__entry->retval = retval;
		__entry->arg0 = began->args[0];
		__entry->arg1 = began->args[1];
		__entry->arg2 = began->args[2];
		__entry->arg3 = began->args[3];
		__entry->arg4 = began->args[4];
		__entry->arg5 = began->args[5];
		__entry->first = began->first;
		__entry->interval_us = kst_to_us(began->interval_ns);
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu name=%s retval=%lld args=%llx,%llx,%llx,%llx,%llx,%llx interval_us=%llu",
		  KST_THREAD_ARGS, __entry->us, __entry->name, __entry->retval, __entry->arg0,
		  __entry->arg1, __entry->arg2, __entry->arg3, __entry->arg4, __entry->arg5,
		  __entry->interval_us)
);
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH output
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE events
#include <trace/define_trace.h>
