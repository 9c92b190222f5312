/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Times interrupts, and takes them out of the time of the thread that they interrupt. It is inline,
 * since a call would show in the cost of every interrupt.
 *
 * An interrupt can strike inside one of that thread's own probes, so it never moves the thread's
 * mark. It adds its time to its own cause, and takes as much from the cause that the mark names. For
 * "work" there is nothing to take: that is what the other causes leave of their bucket.
 */
#ifndef KSTALL_ACCOUNT_INTERRUPTS_H
#define KSTALL_ACCOUNT_INTERRUPTS_H

#include <linux/kernel_stat.h>

#include "base/objects.h"
#include "core/ledger.h"
#include "events/events.h"
#include "senders.h"
#include "threads/table.h"
#include "timeline.h"

#define KST_MAX_NESTING 4

/*
 * What a hard interrupt has done, as two counts in a word. It is routine if each timer that it ran
 * was the tick or took one of this module's samples. Nobody can act on such an interrupt.
 */
#define KST_RAN_TIMER 1u
#define KST_RAN_ROUTINE BIT(16)

struct kst_interrupts {
	/* The time that all those which have ended took, each without the ones nested in it. */
	u64 total;
	u64 began[KST_MAX_NESTING]; /* by the clock less the total */
	u64 total_before; /* the softirq that is running */
	u64 stolen;
	u32 depth;
	u32 ran[KST_MAX_NESTING];
};

DECLARE_PER_CPU(struct kst_interrupts, kst_interrupts);

void kst_interrupt_book(struct kst_ledger *ledger, struct kst_thread *thread, u32 why, u64 ns,
			bool is_routine);
void kst_interrupt_trace(struct kst_thread *thread, u32 why, u64 ns);
void kst_interrupt_report(u32 why, u64 ns);
void kst_interrupts_steal(void);
int kst_interrupts_start(void);
void kst_interrupts_stop(void);

/*
 * A clock that stands still during the interrupts that nest in this one. With @unmasked, one can
 * come between its two readings; an NMI that does so is rare enough to be counted twice.
 */
static __always_inline u64 kst_own_clock(bool unmasked)
{
	u64 total = unmasked ? this_cpu_read(kst_interrupts.total) : 0;
	u64 now = kst_now();

	if (unmasked && unlikely(total != this_cpu_read(kst_interrupts.total)))
		now = kst_now();
	return now - this_cpu_read(kst_interrupts.total);
}

static __always_inline void kst_interrupt_begins(bool unmasked)
{
	u64 now = kst_own_clock(unmasked);
	u32 depth = this_cpu_read(kst_interrupts.depth);

	if (unmasked)
		this_cpu_write(kst_interrupts.total_before, this_cpu_read(kst_interrupts.total));
	this_cpu_write(kst_interrupts.depth, depth + 1);
	this_cpu_write(kst_interrupts.began[depth % KST_MAX_NESTING], now);
}

/* Returns its own time, or 0 if it began before the hooks. */
static __always_inline u64 kst_interrupt_ends(bool unmasked)
{
	s64 ns = kst_own_clock(unmasked);
	u32 depth = this_cpu_read(kst_interrupts.depth);

	if (unlikely(!depth--))
		return 0;
	ns -= this_cpu_read(kst_interrupts.began[depth % KST_MAX_NESTING]);
	if (unlikely(ns <= 0))
		ns = 1;
	this_cpu_add(kst_interrupts.total, ns);
	this_cpu_write(kst_interrupts.depth, depth);
	return ns;
}

/* How long the hard interrupt that is running has taken so far, or 0. */
static inline u64 kst_interrupt_so_far(void)
{
	u32 depth = this_cpu_read(kst_interrupts.depth);

	if (!depth || !in_hardirq())
		return 0;
	return kst_own_clock(false) -
	       this_cpu_read(kst_interrupts.began[(depth - 1) % KST_MAX_NESTING]);
}

/* Any context. An x86 NMI has no hooks, so it is not the interrupt that is being timed. */
static __always_inline void kst_interrupt_ran(u32 what)
{
	u32 depth = this_cpu_read(kst_interrupts.depth);

	if (depth && in_hardirq() && !(IS_ENABLED(CONFIG_X86) && in_nmi()))
		this_cpu_add(kst_interrupts.ran[(depth - 1) % KST_MAX_NESTING], what);
}

/* Once, for the hard interrupt that has just ended. */
static __always_inline bool kst_interrupt_was_routine(void)
{
	u32 level = this_cpu_read(kst_interrupts.depth) % KST_MAX_NESTING;
	u32 ran = this_cpu_read(kst_interrupts.ran[level]);

	if (likely(!ran))
		return false;
	this_cpu_write(kst_interrupts.ran[level], 0);
	return ran / KST_RAN_ROUTINE >= ran % KST_RAN_ROUTINE;
}

/* The kernel notices in a tick that the host has had the CPU. */
static __always_inline void kst_interrupts_check_steal(void)
{
	if (unlikely(this_cpu_read(kernel_cpustat.cpustat[CPUTIME_STEAL]) !=
		     this_cpu_read(kst_interrupts.stolen)))
		kst_interrupts_steal();
}

/*
 * The current thread has lost @ns to @why, unless the interrupt was its own work. One that
 * @is_routine is only in the sums, which say so.
 */
static __always_inline void kst_interrupted(u32 why, u64 ns, bool own_work, bool is_routine)
{
	struct kst_thread *thread = __this_cpu_read(kst_running);
	struct kst_ledger *ledger = kst_open_ledger();

	if (unlikely(!thread))
		thread = kst_thread_of(current);
	if (likely(thread && ledger && !own_work)) {
		u32 row = READ_ONCE(thread->row);

		/* Nearly always it is plain work, with no cause in the mark. */
		if (unlikely(thread->amid) ||
		    unlikely(READ_ONCE(thread->mark) % BIT(KST_MARK_SHIFT) != KST_CPU))
			kst_interrupt_book(ledger, thread, why, ns, is_routine);
		else if (likely(row && ledger->plain && kst_ledger_is_running(ledger)))
			kst_ledger_book_cause(ledger, kst_place(row, KST_CPU, 0), why, ns,
					      is_routine);
	}
	if (unlikely(ns >= READ_ONCE(kst_traced_interrupt_ns)))
		kst_interrupt_trace(own_work || is_routine ? NULL : thread, why, ns);
	if (trace_irq_enabled())
		kst_interrupt_report(why, ns);
}

#endif
