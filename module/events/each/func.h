/* SPDX-License-Identifier: GPL-2.0 */
/* Each return of a function that the functions setting names. */

/* clang-format off */
KST_EVENT_NEEDS(func, BIT(KST_FUNCTIONS));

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
