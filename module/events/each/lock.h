/* SPDX-License-Identifier: GPL-2.0 */
/* Each contended acquisition of a kernel lock. */

/* clang-format off */
KST_EVENT_NEEDS(lock, BIT(KST_LOCKS));

KST_INTERVAL_EVENT(lock,
	TP_PROTO(const struct kst_thread *thread, const struct task_struct *task, u64 ns,
		 const struct kst_lock_wait *wait, const struct kst_holding *holding),
	TP_ARGS(thread, task, ns, wait, holding),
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
		__entry->stack_id = kst_wait_stack(wait->use.stack, ns);
		memcpy(__entry->type, kst_lock_type_name(wait->use.names.type), KST_LOCK_TYPE_LEN);
		memcpy(__entry->name, kst_labels[wait->use.names.name].text, KST_LABEL_LEN);
		__entry->addr = (unsigned long)wait->use.addr;
		__entry->caller = wait->use.caller;
		memcpy(__entry->caller_name, kst_labels[wait->use.names.caller].text, KST_LABEL_LEN);
		memcpy(__entry->holder_comm, &holding->holder.comm, KST_NAME_LEN);
		memcpy(__entry->holder_state, kst_bucket_name(holding->state), KST_BUCKET_NAME_LEN);
		__entry->holder_pid = holding->holder.pid;
		__entry->waiters = wait->waiters;
		__entry->read = wait->reads;
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu type=%s read=%u name=%s addr=0x%lx caller=%s stack_id=%u waiters=%u holder_comm=%s holder_pid=%d holder_state=%s",
		  KST_THREAD_ARGS, __entry->us, __entry->type, __entry->read, __entry->name,
		  __entry->addr, __entry->caller_name, __entry->stack_id, __entry->waiters,
		  __entry->holder_comm, __entry->holder_pid, __entry->holder_state)
);
/* clang-format on */
