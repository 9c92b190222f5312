/* SPDX-License-Identifier: GPL-2.0 */
/* Each stay on a CPU. */

/* clang-format off */
KST_EVENT_NEEDS(slice, BIT(KST_LEDGER));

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
/* clang-format on */
