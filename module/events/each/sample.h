/* SPDX-License-Identifier: GPL-2.0 */
/* Each sample. */

/* clang-format off */
KST_EVENT_NEEDS(sample, BIT(KST_SAMPLER) | BIT(KST_RUNQ_LENGTHS));

TRACE_EVENT(sample,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task,
		 const struct kst_sample *sample),
	TP_ARGS(thread, task, sample),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, stack_id)
		__array(char, event, KST_SOURCE_NAME_LEN)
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
		memcpy(__entry->event, sample->source->name, KST_SOURCE_NAME_LEN);
		__entry->ip = sample->ip;
		__entry->weight = sample->weight;
		memcpy(__entry->context, kst_context_name(sample->context), KST_CONTEXT_NAME_LEN);
		__entry->nmi = sample->source->arrival == KST_BY_NMI;
		__entry->irqs_off = sample->irqs == KST_IRQS_OFF;
		__entry->held_back = sample->irqs == KST_IRQS_HELD_BACK;
		__entry->runq_len = sample->runq_len;
	),
	TP_printk(KST_THREAD_FORMAT " event=%s ip=%pS stack_id=%u weight=%llu context=%s nmi=%u irqs_off=%u held_back=%u runq_len=%u",
		  KST_THREAD_ARGS, __entry->event, (void *)__entry->ip, __entry->stack_id,
		  __entry->weight, __entry->context, __entry->nmi, __entry->irqs_off,
		  __entry->held_back, __entry->runq_len)
);
/* clang-format on */
