/* SPDX-License-Identifier: GPL-2.0 */
/* Each page fault that is resolved. */

/* clang-format off */
KST_EVENT_NEEDS(fault, BIT(KST_FAULT_TIMES));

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
/* clang-format on */
