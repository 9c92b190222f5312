// SPDX-License-Identifier: GPL-2.0
/* In an interrupt, unless it says otherwise. */
#include <asm/irq_regs.h>

#include "causes/classify.h"
#include "events/subject.h"
#include "interrupts.h"
#include "latency.h"
#include "softirqs.h"

DEFINE_PER_CPU(struct kst_interrupts, kst_interrupts);
DEFINE_PER_CPU(struct kst_sender, kst_sender);

/* Only the end of a page fault shows that it was one, so this has to foresee it. */
static enum kst_bucket faulting_bucket(const struct kst_thread *thread)
{
	struct pt_regs *regs = get_irq_regs();

	return kst_cpu_bucket(thread,
			      thread->fault == KST_FAULT_TRAP && !(regs && user_mode(regs)));
}

void kst_interrupt_book(struct kst_ledger *ledger, struct kst_thread *thread, u32 why, u64 ns,
			bool is_routine)
{
	u64 mark = READ_ONCE(thread->mark);
	enum kst_bucket bucket = kst_mark_bucket(mark);
	u32 row = READ_ONCE(thread->row), own = kst_mark_why(thread, mark);

	if (!row || !ledger->plain || !kst_ledger_is_running(ledger) || !kst_is_running(bucket))
		return;
	if (own)
		kst_ledger_add_cause(ledger, &(struct kst_cause_entry){ kst_place(row, bucket, 0),
									own, -ns });
	else if (thread->fault && bucket <= KST_CPU_FAULT)
		bucket = faulting_bucket(thread);
	kst_ledger_add_stretch(ledger, kst_place(row, bucket, 0), why, ns, is_routine);
}

/* Only the outermost is traced, and with the time of those that were nested in it. */
void kst_interrupt_trace(struct kst_thread *thread, u32 why, u64 ns)
{
	if (this_cpu_read(kst_interrupts.depth))
		return;
	if (kst_why_cause(why) == KST_FOR_SOFTIRQ)
		ns = this_cpu_read(kst_interrupts.total) -
		     this_cpu_read(kst_interrupts.total_before);
	if (ns >= KST_LONG_INTERRUPT_NS && !in_nmi())
		kst_latency_interrupt(why, ns);
	if (thread && READ_ONCE(kst_tracing))
		kst_timeline_interrupt(thread, why, ns);
}

void kst_interrupt_report(u32 why, u64 ns)
{
	struct kst_subject subject = kst_subject_of(kst_thread_of(current), current);

	trace_irq(&subject, ns, why);
}

void kst_interrupts_steal(void)
{
	struct kst_thread *thread = kst_thread_of(current);
	struct kst_ledger *ledger = kst_open_ledger();
	u64 stolen = kcpustat_this_cpu->cpustat[CPUTIME_STEAL];
	u64 ns = stolen - this_cpu_xchg(kst_interrupts.stolen, stolen);

	/* The rest was taken while another thread had the CPU, or none. */
	if (thread && ledger)
		kst_interrupt_book(ledger, thread, KST_FOR_STEAL, min(ns, kst_since(thread->since)),
				   false);
}

/* Walker. */
int kst_interrupts_start(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		per_cpu(kst_interrupts, cpu) =
			(struct kst_interrupts){ .stolen =
							 kcpustat_cpu(cpu).cpustat[CPUTIME_STEAL] };
		per_cpu(kst_sender, cpu) = (struct kst_sender){ .ending = KST_ENDED_BY_INTERRUPT };
	}
	kst_latency_start();
	return IS_ENABLED(CONFIG_PREEMPT_RT) ? kst_softirqs_start() : 0;
}

void kst_interrupts_stop(void)
{
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		kst_softirqs_stop();
}
