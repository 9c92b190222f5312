// SPDX-License-Identifier: GPL-2.0
/*
 * Brackets page faults with perf's software counters, since no tracepoint marks
 * a fault's end. The handlers run in the faulting thread, with preemption off.
 */
#include "probes.h"

static void on_begin(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct kst_thread *thread = kst_current();

	if (!thread)
		return;
	/* The last one failed, and so never ended. Its time stays plain CPU time. */
	if (thread->in_fault)
		kst_count(KST_UNFINISHED_FAULTS);
	thread->in_fault = true;
	kst_ledger_update(kst_open_ledger(), thread, kst_now(), KST_CPU);
}

static void on_end(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct kst_thread *thread = kst_current();

	if (!thread || !thread->in_fault)
		return;
	thread->in_fault = false;
	kst_ledger_update(kst_open_ledger(), thread, kst_now(), KST_CPU_FAULT);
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
	kst_for_each_thread(forget_fault, NULL);
}
