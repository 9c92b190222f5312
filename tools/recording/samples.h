/* SPDX-License-Identifier: GPL-2.0 */
/* A recording's samples, and the binaries that they fell in. */
#ifndef KSTALL_RECORDING_SAMPLES_H
#define KSTALL_RECORDING_SAMPLES_H

#include <kstall/samples.h>

#include "recording/recording.h"

#define IDLE_NAME "[idle]"
#define IRQS_OFF_FRAME "[irqs-off]"

/* The sum of one event's samples in one thread, stack and address. */
struct sample {
	u64 row;
	u64 stack_id;
	const char *event;
	const char *bucket_name;
	const char *context_name;
	const char *irqs_name;
	u64 count;
	u64 weight;
	const char *ip; /* in hexadecimal */
	const char *object; /* "vmlinux", a module's name, or "-" */
	const char *symbol; /* "name+0xOFFSET/0xSIZE", or "-" */
	u64 user_stack_id;

	const struct thread *thread; /* NULL for an idle task, and for lost samples */
	const char *comm;
	const struct stack *stack;
	const struct user_stack *user; /* or NULL */
	enum kst_bucket bucket; /* KST_UNKNOWN without a thread */
	enum kst_context context;
	enum kst_irqs irqs;
};

struct object {
	const char *name;
	const char *build_id; /* in hexadecimal, or "-" */
};

/* Fills in ->samples and ->objects, once the threads and stacks are read. */
bool samples_read(struct recording *recording, GError **error);
void samples_free(struct recording *recording);

/*
 * The recorded event that is called @name, or the first for NULL. Each name is one pointer, so
 * compare sample->event with ==. NULL if there is none.
 */
const char *samples_event(const struct recording *recording, const char *name, GError **error);

/* The same for a command: dies with a message about @file. */
const char *samples_event_or_die(const struct recording *recording, const char *name,
				 const char *file);

/* Like samples_event(), for the first event that measures time. */
const char *samples_clock(const struct recording *recording, GError **error);

/* NULL unless the recording knows it. */
const char *samples_build_id(const struct recording *recording, const char *object);

static inline bool sample_in_interrupt(const struct sample *sample)
{
	return sample->context == KST_IN_SOFTIRQ || sample->context == KST_IN_HARDIRQ;
}

/* An interrupt is work even on a CPU that has nothing else to do. */
static inline bool sample_is_idle(const struct sample *sample)
{
	return sample->row == KST_SAMPLE_IDLE_ROW && !sample_in_interrupt(sample);
}

#endif
