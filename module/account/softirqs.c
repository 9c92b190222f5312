// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "interrupts.h"
#include "running.h"
#include "softirqs.h"

/* Each thread's time in its softirq; while it runs, less the clock. Owner. */
static struct kst_extra lengths;

static u64 *length_of(const struct kst_thread *thread)
{
	return kst_extra_of(&lengths, thread);
}

void kst_softirq_begins(unsigned int nr, u32 why, const unsigned long *here)
{
	struct kst_thread *thread = kst_active(KST_INTERRUPTS) ? kst_current() : NULL;

	if (!thread)
		return;
	this_cpu_write(kst_sender.softirq, nr + 1);
	*length_of(thread) = -kst_own_clock(true);
	thread->softirq_object =
		kst_is_irq_thread(current) || kst_runs_own_send() ? 0 : kst_why_object(why);
	WRITE_ONCE(thread->softirq, nr + 1);
	if (!thread->softirq_object)
		return;
	/* For an interrupt's time, this would say that it was routine. */
	WRITE_ONCE(thread->by_thread, false);
	kst_cause_changed(thread, kst_now(), here);
}

void kst_softirq_ends(u32 why, const unsigned long *here)
{
	struct kst_thread *thread = kst_current();

	this_cpu_write(kst_sender.softirq, 0);
	if (!thread || !thread->softirq)
		return;
	WRITE_ONCE(thread->softirq, 0);
	if (thread->softirq_object)
		kst_cause_changed(thread, kst_now(), here);
	if (trace_irq_enabled())
		kst_interrupt_report(why, max_t(s64, *length_of(thread) + kst_own_clock(true), 1));
}

void kst_softirqs_switch(const struct kst_thread *out, const struct kst_thread *in)
{
	u64 clock = kst_own_clock(false);

	if (!kst_active(KST_INTERRUPTS))
		return;
	if (out)
		*length_of(out) += clock;
	if (in)
		*length_of(in) -= clock;
	this_cpu_write(kst_sender.softirq, in ? in->softirq : 0);
}

int kst_softirqs_start(void)
{
	return kst_extra_start(&lengths, sizeof(u64));
}

static void forget(struct kst_thread *thread, struct task_struct *task, void *data)
{
	WRITE_ONCE(thread->softirq, 0);
}

/* The end of one that was under way will not be seen. */
void kst_softirqs_stop(void)
{
	kst_visit_threads(forget, NULL);
	kst_extra_stop(&lengths);
}
