// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a counter's overflow into a sample. Runs in an NMI, in an interrupt, or
 * for a page fault in the thread, with preemption off.
 */
#include "compat/perf.h"
#include "filter.h"
#include "output/emit.h"
#include "probes.h"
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
static u64 lateness(const struct kst_overflow *overflow, const struct kst_event *event, u64 due)
{
	s64 late = event->arrival == KST_BY_TIMER ?
			   kst_now() - kst_counter_expiry(overflow->counter) :
			   kst_counter_value(overflow->counter) - due;

	return max_t(s64, late, 0);
}

/* Fills in how interrupts stood. Returns how late the sample is if they held it back, else 0. */
static u64 judge_irqs(struct kst_sample *sample, const struct kst_overflow *overflow, u64 due)
{
	const struct kst_event *event = &kst_sampled.event[overflow->index];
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

/* A fault that fails has no end, so only the stack can tell that one is still going on. */
static enum kst_bucket bucket_of(const struct kst_thread *thread, u32 stack)
{
	enum kst_bucket bucket = kst_running_bucket(thread);

	if (bucket > KST_CPU_FAULT || !READ_ONCE(thread->fault))
		return bucket;
	return kst_cpu_bucket(thread, kst.depot->stacks[stack].marks & KST_MARK_FAULT);
}

static void book(struct kst_ledger *ledger, const struct kst_sample *sample, u64 place)
{
	struct kst_sample_entry entry = {
		.place = place,
		.ip = sample->ip,
		.kind = kst_sample_kind(sample->event, sample->context, sample->irqs),
		.weight = sample->weight,
		.count = 1,
	};

	kst_ledger_add(ledger, KST_SAMPLES, KST_SAMPLE_SHAPE, &entry);
}

/* The open window, if it takes samples at this moment. */
static struct kst_ledger *sampling_ledger(void)
{
	struct kst_ledger *ledger = kst_open_ledger();

	if (!ledger || !ledger->tallies[KST_SAMPLES].entries ||
	    READ_ONCE(ledger->start) == KST_NEVER || READ_ONCE(ledger->end) != KST_NEVER)
		return NULL;
	return ledger;
}

static void deliver(struct kst_sample *sample, struct pt_regs *regs,
		    const struct kst_thread *thread)
{
	struct kst_ledger *ledger = sampling_ledger();
	u32 row = READ_ONCE(thread->row);
	bool in_window = ledger && (current->pid ? row : thread->selected);

	if (!in_window && !trace_sample_enabled())
		return;

	sample->stack = kst_walk_sample(regs, sample->irqs == KST_IRQS_HELD_BACK, &sample->ip);
	if (in_window) {
		u64 place = kst_place(row, row ? bucket_of(thread, sample->stack) : KST_UNKNOWN,
				      sample->stack);
		u32 user = kst_active(KST_USER) ? kst_user_sampled(regs) : KST_USER_NONE;

		place |= kst_with_user(user);
		book(ledger, sample, place);
		if (kst_streaming())
			kst_stream_sample(regs, place, sample->event, sample->weight);
	}
	if (trace_sample_enabled())
		trace_sample(thread, current, sample, &kst_sampled.event[sample->event],
			     kst_runq_length());
}

/* Idle tasks are not followed, and belong to no process or cgroup that can be asked for. */
static noinline void deliver_idle(struct kst_sample *sample, struct pt_regs *regs)
{
	struct kst_thread idle = {
		.who = kst_who_is(NULL, current),
		.selected = kst_filter_is_off(),
	};

	deliver(sample, regs, &idle);
}

void kst_take_sample(const struct kst_overflow *overflow)
{
	struct kst_event *event = &kst_sampled.event[overflow->index];
	struct kst_sample sample = { .event = overflow->index };
	struct kst_thread *thread;

	if (unlikely(READ_ONCE(event->arrival) == KST_NOT_YET))
		WRITE_ONCE(event->arrival, in_nmi() ? KST_BY_NMI : KST_BY_IRQ);
	sample.context = context_of(overflow->regs, event->arrival);
	weigh(&sample, overflow);
	if (!kst_active(KST_SAMPLER) || !sample.weight)
		return;

	/* Perf measures the rate in ticks, and an idle CPU has none. */
	if (unlikely(kst_counter_is_throttled(overflow->counter)))
		kst_count(current->pid ? KST_LOST_THROTTLES : KST_IDLE_THROTTLES);
	/* Triggers count samples, so none may be missing; and a clock's rate can't run away. */
	else if (trace_sample_enabled() && kst_event_is_clock(event))
		kst_counter_forgive(overflow->counter);

	thread = kst_thread_of(current);
	if (thread)
		deliver(&sample, overflow->regs, thread);
	else if (!current->pid)
		deliver_idle(&sample, overflow->regs);
}
