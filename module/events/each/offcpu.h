/* SPDX-License-Identifier: GPL-2.0 */
/* Each interval off a CPU. */

/* clang-format off */
KST_EVENT_NEEDS(offcpu, BIT(KST_EVERY_STACK) | BIT(KST_WAKERS) | BIT(KST_REASONS));

KST_INTERVAL_EVENT(offcpu,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task, u64 ns,
		 enum kst_bucket reason, u32 why),
	TP_ARGS(thread, task, ns, reason, why),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, stack_id)
		KST_TIME_FIELDS
		__array(char, reason, KST_BUCKET_NAME_LEN)
		__field(unsigned long, wchan)
		__array(char, waker_comm, KST_NAME_LEN)
		__field(pid_t, waker_pid)
		KST_CAUSE_FIELDS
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
		kst_assign_cause(__entry->cause, __entry->object, reason,
				 kst_what(why, thread->futex));
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu reason=%s wchan=%ps stack_id=%u waker_comm=%s waker_pid=%d cause=%s object=%s",
		  KST_THREAD_ARGS, __entry->us, __entry->reason, (void *)__entry->wchan,
		  __entry->stack_id, __entry->waker_comm, __entry->waker_pid, __entry->cause,
		  __entry->object)
);
/* clang-format on */
