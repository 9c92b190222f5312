// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a counter's overflow into a sample. Runs in an NMI, in an interrupt, or
 * for a page fault in the thread, with preemption off.
 */
#include "account/interrupts.h"
#include "account/samples.h"
#include "compat/perf.h"
#include "events/events.h"
#include "kstack/unmask.h"
#include "runqueue.h"
#include "sampler.h"

/* An interrupt that nothing holds back is late by less than this part of a period. */
#define PROMPT_PART 64

/* Only the handler of this counter, on this CPU, touches it. */
struct progress {
	u64 counter_id;
	u64 weighed; /* the count that samples have been given so far */
	u64 due; /* the count of the next overflow */
};

static DEFINE_PER_CPU(struct progress, progress[KST_MAX_EVENTS]);

static enum kst_context context_of(struct pt_regs *regs, enum kst_arrival arrival)
{
	if (user_mode(regs))
		return KST_IN_USER;
	/* An NMI counts as a hard interrupt, and on arm64 as two unless it found them masked. */
	if (arrival == KST_BY_NMI && kst_irqs_were_off(regs) && hardirq_count() > HARDIRQ_OFFSET)
		return KST_IN_HARDIRQ;
	return in_serving_softirq() ? KST_IN_SOFTIRQ : KST_IN_KERNEL;
}

/* How far the counter has run past the overflow that this sample is for. */
static u64 lateness(const struct kst_overflow *overflow, const struct kst_source *event, u64 due)
{
	s64 late = event->arrival == KST_BY_TIMER ?
			   kst_now() - kst_counter_expiry(overflow->counter) :
			   kst_counter_value(overflow->counter) - due;

	return max_t(s64, late, 0);
}

/* Fills in how interrupts stood. Returns how late the sample is if they held it back, else 0. */
static u64 judge_irqs(struct kst_sample *sample, const struct kst_overflow *overflow, u64 due)
{
	const struct kst_source *event = &kst_sampled.source[overflow->index];
	enum kst_unmask unmask;
	u64 late;

	/* The idle loop masks interrupts in order to wait for one. */
	if (sample->context == KST_IN_USER || (!current->pid && sample->context == KST_IN_KERNEL))
		return 0;
	if (event->arrival == KST_BY_NMI || event->arrival == KST_BY_CALL) {
		sample->irqs = kst_irqs_were_off(overflow->regs) ? KST_IRQS_OFF : KST_IRQS_ON;
		return 0;
	}

	unmask = kst_unmask_before(instruction_pointer(overflow->regs));
	if (unmask == KST_UNMASK_NO)
		return 0;
	late = lateness(overflow, event, due);
	if (unmask == KST_UNMASK_MAYBE && late < overflow->period / PROMPT_PART)
		return 0;
	sample->irqs = KST_IRQS_HELD_BACK;
	return late;
}

/*
 * A sample stands for the period before it. One that was held back therefore
 * takes the whole periods that it missed, and leaves the odd part to the next:
 *
 *	overflows	|       |       |       |       |
 *	masked		     ################
 *	samples		1                    2  3       4
 *	weights		 <------2------><---3--><---4-->
 *
 * Without that, each masked section would gain half a period from its neighbours.
 */
static void weigh(struct kst_sample *sample, const struct kst_overflow *overflow)
{
	struct progress *so_far = this_cpu_ptr(&progress[overflow->index]);
	u64 count = kst_counter_value(overflow->counter);
	u64 late;

	if (unlikely(so_far->counter_id != kst_counter_id(overflow->counter)))
		*so_far = (struct progress){ kst_counter_id(overflow->counter), 0, count };

	late = judge_irqs(sample, overflow, so_far->due);
	sample->weight = count - so_far->weighed;
	if (late && late < sample->weight && overflow->period)
		sample->weight -= late % overflow->period;

	so_far->weighed += sample->weight;
	so_far->due = count + kst_counter_left(overflow->counter);
}

void kst_take_sample(const struct kst_overflow *overflow)
{
	struct kst_source *event = &kst_sampled.source[overflow->index];
	struct kst_sample sample = { .event = overflow->index, .source = event };

	if (unlikely(READ_ONCE(event->arrival) == KST_NOT_YET))
		WRITE_ONCE(event->arrival, in_nmi() ? KST_BY_NMI : KST_BY_IRQ);
	if (kst_active(KST_INTERRUPTS))
		kst_interrupt_ran(KST_RAN_ROUTINE);
	sample.context = context_of(overflow->regs, event->arrival);
	weigh(&sample, overflow);
	if (!kst_active(KST_SAMPLER) || !sample.weight)
		return;

	/* Perf measures the rate in ticks, and an idle CPU has none. */
	if (unlikely(kst_counter_is_throttled(overflow->counter)))
		kst_count(current->pid ? KST_LOST_THROTTLES : KST_IDLE_THROTTLES);
	/* Triggers count samples, so none may be missing; and a clock's rate can't run away. */
	else if (trace_sample_enabled() && kst_source_is_clock(event))
		kst_counter_forgive(overflow->counter);

	if (trace_sample_enabled())
		sample.runq_len = kst_runq_length();
	kst_book_sample(&sample, overflow->regs);
}
