/* SPDX-License-Identifier: GPL-2.0 */
/* The sampler: a perf counter for each event on each CPU, whose overflows are summed by stack. */
#ifndef KSTALL_PROBES_SAMPLER_H
#define KSTALL_PROBES_SAMPLER_H

#include <linux/perf_event.h>

#include "core/sources.h"

#define KST_DEFAULT_HZ 997
#define KST_MAX_HZ 10000

static inline bool kst_source_is(const struct kst_source *event, u32 type, u64 config)
{
	return event->type == type && event->config == config;
}

static inline bool kst_source_is_clock(const struct kst_source *event)
{
	return kst_source_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
}

static inline bool kst_source_is_cycles(const struct kst_source *event)
{
	return kst_source_is(event, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
}

/* What a sample's handler is told. */
struct kst_overflow {
	struct pt_regs *regs;
	unsigned int index; /* in kst_sampled */
	struct perf_event *counter;
	u64 period;
};

/* sampler.c. Under kst_mutex. */
extern struct kst_sources kst_sampled; /* what runs, or ran last; probes read it too */

int kst_source_parse(struct kst_source *event, const char *word);
int kst_sampler_set_sources(const struct kst_sources *events);
int kst_sampler_set_hz(unsigned long hz);
int kst_sampler_start(void);
void kst_sampler_stop(void);

/* probes/sample.c. Any context, NMI included. */
void kst_take_sample(const struct kst_overflow *overflow);

#endif
