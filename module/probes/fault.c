// SPDX-License-Identifier: GPL-2.0
/*
 * Brackets page faults with perf's software counters, since no tracepoint marks
 * a fault's end. The handlers run in the faulting thread, with preemption off.
 */
#include "account/faults.h"
#include "base/counters.h"
#include "base/error.h"
#include "compat/perf.h"
#include "fault.h"

static void on_begin(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	kst_trap_begins();
}

static void on_end(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	kst_trap_ends(kst_counter_config(event) == PERF_COUNT_SW_PAGE_FAULTS_MAJ,
		      kst_overflow_address(data));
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

void kst_faults_stop(void)
{
	kst_gup_stop();
	for (int i = ARRAY_SIZE(counters) - 1; i >= 0; i--)
		kst_counters_stop(&counters[i]);
	kst_faults_forget();
}
