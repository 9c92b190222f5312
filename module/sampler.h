/* SPDX-License-Identifier: GPL-2.0 */
/* The sampler: a perf counter for each event on each CPU, whose overflows are summed by stack. */
#ifndef KSTALL_SAMPLER_H
#define KSTALL_SAMPLER_H

#include <linux/perf_event.h>

#include "kstall.h"

#define KST_EVENT_NAME_LEN 24
#define KST_DEFAULT_HZ 997
#define KST_MAX_HZ 10000

/* How an event's samples reach the CPU. */
enum kst_arrival {
	KST_NOT_YET,
	KST_BY_NMI,
	KST_BY_IRQ,
	KST_BY_TIMER,
	KST_BY_CALL, /* from the code that the event counts */
};

struct kst_event {
	char name[KST_EVENT_NAME_LEN];
	u32 type;
	u64 config;
	enum kst_arrival arrival; /* written by its samples */
};

struct kst_events {
	unsigned int count; /* 0 asks for the default */
	bool fell_back;
	struct kst_event event[KST_MAX_EVENTS];
};

static inline bool kst_event_is(const struct kst_event *event, u32 type, u64 config)
{
	return event->type == type && event->config == config;
}

static inline bool kst_event_is_clock(const struct kst_event *event)
{
	return kst_event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
}

static inline bool kst_event_is_cycles(const struct kst_event *event)
{
	return kst_event_is(event, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
}

/* What a sample's handler is told. */
struct kst_overflow {
	struct pt_regs *regs;
	unsigned int index; /* in kst_sampled */
	struct perf_event *counter;
	u64 period;
};

struct kst_sample {
	u64 weight;
	unsigned long ip;
	u32 stack;
	u8 event;
	enum kst_context context;
	enum kst_irqs irqs;
};

/* sampler.c. Under kst_mutex. */
extern struct kst_events kst_sampled; /* what runs, or ran last; probes read it too */

int kst_event_parse(struct kst_event *event, const char *word);
int kst_sampler_set_events(const struct kst_events *events);
int kst_sampler_set_hz(unsigned long hz);
int kst_sampler_start(void);
void kst_sampler_stop(void);

/* probes/sample.c. Any context, NMI included. */
void kst_take_sample(const struct kst_overflow *overflow);

/* probes/unmask_*.c: whether the instructions before @ip reopened interrupts. Any context. */
enum kst_unmask {
	KST_UNMASK_NO,
	KST_UNMASK_MAYBE,
	KST_UNMASK_YES,
};

enum kst_unmask kst_unmask_before(unsigned long ip);
bool kst_irqs_were_off(struct pt_regs *regs);

#endif
