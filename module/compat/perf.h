/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of a perf counter, which has none without CONFIG_PERF_EVENTS. */
#ifndef KSTALL_COMPAT_PERF_H
#define KSTALL_COMPAT_PERF_H

#include <linux/perf_event.h>

#ifdef CONFIG_PERF_EVENTS
#define KST_WITH_PERF(expression) (expression)
#else
#define KST_WITH_PERF(...) 0
#define perf_event_create_kernel_counter(...) ((struct perf_event *)ERR_PTR(-EOPNOTSUPP))
#endif

#define kst_counter_config(counter) KST_WITH_PERF((counter)->attr.config)
#define kst_counter_context(counter) KST_WITH_PERF((counter)->overflow_handler_context)
#define kst_counter_id(counter) KST_WITH_PERF((counter)->id)
#define kst_counter_pmu_type(counter) KST_WITH_PERF((counter)->pmu->type)
/* A pinned counter for which the PMU has no room. */
#define kst_counter_is_stuck(counter) KST_WITH_PERF((counter)->state == PERF_EVENT_STATE_ERROR)

/* These are up to date in an overflow handler. */
#define kst_counter_value(counter) KST_WITH_PERF(local64_read(&(counter)->count))
#define kst_counter_left(counter) KST_WITH_PERF(local64_read(&(counter)->hw.period_left))
#define kst_counter_expiry(counter) KST_WITH_PERF(hrtimer_get_expires(&(counter)->hw.hrtimer))
#define kst_overflow_address(data) \
	KST_WITH_PERF(((data)->sample_flags & PERF_SAMPLE_ADDR) ? (data)->addr : 0)
#define kst_overflow_period(data) KST_WITH_PERF((data)->period)
/* Perf's MAX_INTERRUPTS: it stops the counter until the next tick. */
#define kst_counter_is_throttled(counter) KST_WITH_PERF((counter)->hw.interrupts == ~0ull)
/* Forgets the overflows since the last tick, by which perf decides to throttle. */
#define kst_counter_forgive(counter) ((void)KST_WITH_PERF((counter)->hw.interrupts = 0))

#endif
