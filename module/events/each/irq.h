/* SPDX-License-Identifier: GPL-2.0 */
/* Each hard or soft interrupt, about the thread that it interrupted. */
/* clang-format off */
KST_EVENT_NEEDS(irq, BIT(KST_INTERRUPTS));

TRACE_EVENT(irq,
	TP_PROTO(const struct kst_subject *subject, u64 ns, u32 why),
	TP_ARGS(subject, ns, why),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		KST_TIME_FIELDS
		__array(char, kind, KST_CAUSE_NAME_LEN)
		__array(char, name, KST_HANDLER_NAME_LEN)
	),
	TP_fast_assign(
		KST_ASSIGN_SUBJECT(subject);
		KST_ASSIGN_TIME(ns);
		memcpy(__entry->kind, kst_cause_name(kst_why_cause(why)), KST_CAUSE_NAME_LEN);
		memcpy(__entry->name, kst_objects->text[kst_why_object(why)], KST_HANDLER_NAME_LEN);
		__entry->name[KST_HANDLER_NAME_LEN - 1] = '\0';
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu ns=%llu kind=%s name=%s",
		  KST_THREAD_ARGS, __entry->us, __entry->ns, __entry->kind, __entry->name)
);
/* clang-format on */
