// SPDX-License-Identifier: GPL-2.0
/*
 * Books page faults: exceptions, and calls of get_user_pages(). A call counts as cpu_fault while it
 * lasts, and as cpu in hindsight if it found all of its pages in place; see kst_cpu_bucket().
 */
#include "causes/classify.h"
#include "events/events.h"
#include "faults.h"
#include "threads/table.h"

/* When each thread's last fault began, or 0. Owner, while KST_FAULT_TIMES is active. */
static struct kst_extra starts;
static u64 timed_since;

static u64 *start_of(const struct kst_thread *thread)
{
	return kst_extra_of(&starts, thread);
}

static void report(struct kst_thread *thread, u64 now, bool major, u64 addr)
{
	u64 start = *start_of(thread);

	if (kst_is_whole(!start))
		trace_fault(thread, current, max_t(s64, now - start, 0), major, addr);
	else
		trace_fault_cut(KST_BEGAN_BEFORE, thread, current, kst_since(timed_since), major,
				addr);
}

void kst_faults_census(u32 census, const struct kst_thread *thread, struct task_struct *task)
{
	bool blocked = kst_thread_bucket(thread) == KST_FAULT;
	u64 start = 0;

	/* The flag alone may be left over from a fault that failed. */
	if (READ_ONCE(thread->fault) == KST_FAULT_TRAP && (blocked || kst_task_surely_faults(task)))
		start = READ_ONCE(*start_of(thread));
	if (!start && blocked)
		start = READ_ONCE(thread->since);
	if (start)
		trace_fault_cut(census, thread, task, kst_since(start), false, 0);
}

static void begin(struct kst_thread *thread, enum kst_fault fault, u64 now)
{
	/* The last one failed, and so never ended. Its time stays plain CPU time. */
	if (thread->fault)
		kst_count(KST_UNFINISHED_FAULTS);
	thread->fault = fault;
	thread->faults_before = kst_task_faults(current);
	kst_ledger_update(kst_open_ledger(), thread, now, KST_CPU);
}

void kst_trap_begins(void)
{
	struct kst_thread *thread = kst_current();
	u64 now = kst_now();

	if (!thread || thread->fault == KST_FAULT_GUP)
		return;
	begin(thread, KST_FAULT_TRAP, now);
	if (kst_active(KST_FAULT_TIMES))
		*start_of(thread) = now;
}

void kst_trap_ends(bool major, u64 addr)
{
	struct kst_thread *thread = kst_current();
	u64 now = kst_now();

	if (!thread)
		return;
	if (!thread->fault && kst_active(KST_FAULT_TIMES) && !*start_of(thread))
		report(thread, now, major, addr);
	if (thread->fault != KST_FAULT_TRAP)
		return;
	thread->fault = KST_NO_FAULT;
	kst_ledger_update(kst_open_ledger(), thread, now, KST_CPU_FAULT);
	if (kst_active(KST_FAULT_TIMES))
		report(thread, now, major, addr);
}

static void forget_fault(struct kst_thread *thread, struct task_struct *task, void *in_call)
{
	*(bool *)in_call |= READ_ONCE(thread->fault) == KST_FAULT_GUP;
	WRITE_ONCE(thread->fault, KST_NO_FAULT);
}

/* The return of its call will not be seen. An owner that wins the race has moved it itself. */
static void leave_bucket(struct kst_thread *thread, struct task_struct *task, void *data)
{
	u64 mark = READ_ONCE(thread->mark);

	if (kst_mark_bucket(mark) == KST_CPU_FAULT)
		kst_ledger_correct(thread, mark, KST_CPU);
}

/* Once no probe of faults runs any more. Walker. */
void kst_faults_forget(void)
{
	bool in_call = false;

	kst_visit_threads(forget_fault, &in_call);
	if (in_call) {
		synchronize_rcu();
		kst_visit_threads(leave_bucket, NULL);
	}
}

/* False if the call is part of a fault that has begun already. */
bool kst_gup_begins(struct kst_thread *thread)
{
	if (thread->fault == KST_FAULT_GUP || kst_task_surely_faults(current))
		return false;
	begin(thread, KST_FAULT_GUP, kst_now());
	return true;
}

void kst_gup_ends(struct kst_thread *thread)
{
	enum kst_bucket bucket = kst_cpu_bucket(thread, false);

	if (thread->fault != KST_FAULT_GUP)
		return;
	thread->fault = KST_NO_FAULT;
	kst_ledger_update(kst_open_ledger(), thread, kst_now(), bucket);
}

int kst_fault_times_start(void)
{
	timed_since = kst_now();
	return kst_extra_start(&starts, sizeof(u64));
}

void kst_fault_times_stop(void)
{
	kst_extra_stop(&starts);
}
