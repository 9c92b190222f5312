// SPDX-License-Identifier: GPL-2.0
/*
 * Brackets page faults with perf's software counters, since no tracepoint marks
 * a fault's end. The handlers run in the faulting thread, with preemption off.
 */
#include "compat/perf.h"
#include "output/emit.h"
#include "probes.h"

/* When each thread's last fault began, or 0. Owner, while KST_FAULT_TIMES is active. */
static u64 *starts;
static u64 timed_since;

static void report(struct kst_thread *thread, u64 now, const struct perf_event *event,
		   const struct perf_sample_data *data)
{
	bool major = kst_counter_config(event) == PERF_COUNT_SW_PAGE_FAULTS_MAJ;
	u64 start = starts[kst_slot_of(thread)], addr = kst_overflow_address(data);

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
		start = READ_ONCE(starts[kst_slot_of(thread)]);
	if (!start && blocked)
		start = READ_ONCE(thread->since);
	if (start)
		trace_fault_cut(census, thread, task, kst_since(start), false, 0);
}

/* In the thread. */
void kst_fault_begins(struct kst_thread *thread, enum kst_fault fault, u64 now)
{
	/* The last one failed, and so never ended. Its time stays plain CPU time. */
	if (thread->fault)
		kst_count(KST_UNFINISHED_FAULTS);
	thread->fault = fault;
	thread->faults_before = kst_task_faults(current);
	kst_ledger_update(kst_open_ledger(), thread, now, KST_CPU);
}

static void on_begin(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct kst_thread *thread = kst_current();
	u64 now = kst_now();

	if (!thread || thread->fault == KST_FAULT_GUP)
		return;
	kst_fault_begins(thread, KST_FAULT_TRAP, now);
	if (kst_active(KST_FAULT_TIMES))
		starts[kst_slot_of(thread)] = now;
}

static void on_end(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct kst_thread *thread = kst_current();
	u64 now = kst_now();

	if (!thread)
		return;
	if (!thread->fault && kst_active(KST_FAULT_TIMES) && !starts[kst_slot_of(thread)])
		report(thread, now, event, data);
	if (thread->fault != KST_FAULT_TRAP)
		return;
	thread->fault = KST_NO_FAULT;
	kst_ledger_update(kst_open_ledger(), thread, now, KST_CPU_FAULT);
	if (kst_active(KST_FAULT_TIMES))
		report(thread, now, event, data);
}

#define EVERY(what, fn)                                                                     \
	{                                                                                   \
		.attr = { .type = PERF_TYPE_SOFTWARE, .config = what, .sample_period = 1 }, \
		.handler = fn, .lost = KST_LOST_FAULT_CPUS,                                 \
	}

/* The ends come first, so that no fault is seen to begin whose end would be missed. */
static struct kst_counters counters[] = {
	EVERY(PERF_COUNT_SW_PAGE_FAULTS_MIN, on_end),
	EVERY(PERF_COUNT_SW_PAGE_FAULTS_MAJ, on_end),
	EVERY(PERF_COUNT_SW_PAGE_FAULTS, on_begin),
};

int kst_faults_start(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(counters); i++) {
		int err = kst_counters_start(&counters[i]);

		if (err) {
			kst_faults_stop();
			return kst_fail(err, "can't count page faults: %pe", ERR_PTR(err));
		}
	}
	kst_gup_start();
	return 0;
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
		cmpxchg(&thread->mark, mark, kst_mark(kst_mark_time(mark), KST_CPU));
}

void kst_faults_stop(void)
{
	bool in_call = false;

	kst_gup_stop();
	for (int i = ARRAY_SIZE(counters) - 1; i >= 0; i--)
		kst_counters_stop(&counters[i]);
	kst_visit_threads(forget_fault, &in_call);
	if (in_call) {
		synchronize_rcu();
		kst_visit_threads(leave_bucket, NULL);
	}
}

int kst_fault_times_start(void)
{
	timed_since = kst_now();
	starts = kst_alloc_per_thread(sizeof(*starts));
	return starts ? 0 : -ENOMEM;
}

void kst_fault_times_stop(void)
{
	kst_free(starts);
}
