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
	u64 start = READ_ONCE(thread->in_fault) ? READ_ONCE(starts[kst_slot_of(thread)]) : 0;

	if (!start && kst_thread_bucket(thread) == KST_FAULT)
		start = READ_ONCE(thread->since);
	if (start)
		trace_fault_cut(census, thread, task, kst_since(start), false, 0);
}

static void on_begin(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct kst_thread *thread = kst_current();
	u64 now = kst_now();

	if (!thread)
		return;
	/* The last one failed, and so never ended. Its time stays plain CPU time. */
	if (thread->in_fault)
		kst_count(KST_UNFINISHED_FAULTS);
	thread->in_fault = true;
	kst_ledger_update(kst_open_ledger(), thread, now, KST_CPU);
	if (kst_active(KST_FAULT_TIMES))
		starts[kst_slot_of(thread)] = now;
}

static void on_end(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct kst_thread *thread = kst_current();
	u64 now = kst_now();

	if (thread && !thread->in_fault && kst_active(KST_FAULT_TIMES) &&
	    !starts[kst_slot_of(thread)])
		report(thread, now, event, data);
	if (!thread || !thread->in_fault)
		return;
	thread->in_fault = false;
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
	return 0;
}

static void forget_fault(struct kst_thread *thread, struct task_struct *task, void *data)
{
	WRITE_ONCE(thread->in_fault, false);
}

void kst_faults_stop(void)
{
	for (int i = ARRAY_SIZE(counters) - 1; i >= 0; i--)
		kst_counters_stop(&counters[i]);
	kst_visit_threads(forget_fault, NULL);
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
