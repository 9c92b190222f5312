/* SPDX-License-Identifier: GPL-2.0 */
/* Each wait for a CPU. */

/* clang-format off */
KST_EVENT_NEEDS(runq, BIT(KST_LIMITS));

KST_INTERVAL_EVENT(runq,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task, u64 ns,
		 bool preempted, const struct kst_who *prev, u32 why),
	TP_ARGS(thread, task, ns, preempted, prev, why),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, preempted)
		KST_TIME_FIELDS
		__array(char, prev_comm, KST_NAME_LEN)
		__field(pid_t, prev_pid)
		__field(int, prio)
		KST_CAUSE_FIELDS
	),
	TP_fast_assign(
		KST_ASSIGN_THREAD(thread, task);
		KST_ASSIGN_TIME(ns);
		__entry->preempted = preempted;
		memcpy(__entry->prev_comm, &prev->comm, KST_NAME_LEN);
		__entry->prev_pid = prev->pid;
		__entry->prio = task->prio;
		kst_assign_cause(__entry->cause, __entry->object, KST_RUNQ, why);
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu preempted=%u prio=%d prev_comm=%s prev_pid=%d cause=%s object=%s",
		  KST_THREAD_ARGS, __entry->us, __entry->preempted, __entry->prio,
		  __entry->prev_comm, __entry->prev_pid, __entry->cause, __entry->object)
);
/* clang-format on */
