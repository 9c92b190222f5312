/* SPDX-License-Identifier: GPL-2.0 */
/* Each time that the window's timeline stops. It fires only then, so it needs nothing to run. */
/* clang-format off */
KST_EVENT_NEEDS(freeze, 0);

TRACE_EVENT(freeze,
	TP_PROTO(const struct kst_alarm *alarm, u64 origin),
	TP_ARGS(alarm, origin),
	TP_STRUCT__entry(
		__array(char, comm, KST_NAME_LEN)
		__field(pid_t, pid)
		__field(pid_t, tgid)
		KST_TIME_FIELDS
		__field(u64, start_us)
		__array(char, reason, KST_BUCKET_NAME_LEN)
		KST_CAUSE_FIELDS
	),
	TP_fast_assign(
		memcpy(__entry->comm, &alarm->who.comm, KST_NAME_LEN);
		__entry->pid = alarm->who.pid;
		__entry->tgid = alarm->tgid;
		KST_ASSIGN_TIME(alarm->ns);
		__entry->start_us = kst_to_us(alarm->from - origin);
		memcpy(__entry->reason, kst_bucket_name(alarm->bucket), KST_BUCKET_NAME_LEN);
		kst_assign_cause(__entry->cause, __entry->object, alarm->bucket, alarm->what);
	),
	TP_printk("comm=%s pid=%d tgid=%d us=%llu start_us=%llu reason=%s cause=%s object=%s",
		  __entry->comm, __entry->pid, __entry->tgid, __entry->us, __entry->start_us,
		  __entry->reason, __entry->cause, __entry->object)
);
/* clang-format on */
