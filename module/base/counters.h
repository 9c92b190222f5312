/* SPDX-License-Identifier: GPL-2.0 */
/* One perf counter on each online CPU. Under kst_mutex. */
#ifndef KSTALL_BASE_COUNTERS_H
#define KSTALL_BASE_COUNTERS_H

#include <linux/perf_event.h>

#include "core/base.h"

struct kst_counters {
	struct perf_event_attr attr;
	perf_overflow_handler_t handler;
	/* Counts the CPUs that came online and could not be given one. */
	enum kst_count lost;

	struct perf_event *__percpu *events;
	struct list_head node;
	bool started;
};

int kst_counters_start(struct kst_counters *counters);
void kst_counters_stop(struct kst_counters *counters);

#endif
