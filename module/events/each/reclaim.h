/* SPDX-License-Identifier: GPL-2.0 */
/* Each episode of reclaim or compaction. */

/* clang-format off */
KST_EVENT_NEEDS(reclaim, BIT(KST_EPISODES));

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
/* clang-format on */
