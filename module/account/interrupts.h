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
#include "threads/table.h"

#define KST_MAX_NESTING 4

struct kst_interrupts {
	/* The time that all those which have ended took, each without the ones nested in it. */
	u64 total;
	u64 began[KST_MAX_NESTING]; /* by the clock less the total */
	u64 stolen;
	u32 depth;
};

DECLARE_PER_CPU(struct kst_interrupts, kst_interrupts);

void kst_interrupt_book(struct kst_ledger *ledger, struct kst_thread *thread, u32 why, u64 ns);
void kst_interrupt_report(u32 why, u64 ns);
void kst_interrupts_steal(struct kst_interrupts *own, u64 stolen);
int kst_interrupts_start(void);

/* A clock that stands still during the interrupts that nest in this one. */
static __always_inline u64 kst_own_clock(struct kst_interrupts *own)
{
	u64 total = READ_ONCE(own->total);
	u64 now = kst_now();

	if (unlikely(total != READ_ONCE(own->total))) {
		total = READ_ONCE(own->total);
		now = kst_now();
	}
	return now - total;
}

static __always_inline void kst_interrupt_begins(void)
{
	struct kst_interrupts *own = this_cpu_ptr(&kst_interrupts);
	u32 depth = READ_ONCE(own->depth);

	WRITE_ONCE(own->depth, depth + 1);
	WRITE_ONCE(own->began[depth % KST_MAX_NESTING], kst_own_clock(own));
}

/* Returns its own time, or 0 if it began before the hooks. */
static __always_inline u64 kst_interrupt_ends(void)
{
	struct kst_interrupts *own = this_cpu_ptr(&kst_interrupts);
	u32 depth = READ_ONCE(own->depth);
	s64 ns;

	if (unlikely(!depth))
		return 0;
	ns = kst_own_clock(own) - READ_ONCE(own->began[(depth - 1) % KST_MAX_NESTING]);
	ns = max(ns, 1ll);
	this_cpu_add(kst_interrupts.total, ns);
	WRITE_ONCE(own->depth, depth - 1);
	return ns;
}

/* The kernel notices in a tick that the host has had the CPU. */
static __always_inline void kst_interrupts_check_steal(void)
{
	struct kst_interrupts *own = this_cpu_ptr(&kst_interrupts);
	u64 stolen = kcpustat_this_cpu->cpustat[CPUTIME_STEAL];

	if (unlikely(stolen != own->stolen))
		kst_interrupts_steal(own, stolen);
}

/* @thread has lost @ns to @why, unless the interrupt was its own work. */
static __always_inline void kst_interrupted(u32 why, u64 ns, bool own_work)
{
	struct kst_thread *thread = __this_cpu_read(kst_running) ?: kst_thread_of(current);
	struct kst_ledger *ledger = kst_open_ledger();

	if (thread && ledger && !own_work)
		kst_interrupt_book(ledger, thread, why, ns);
	if (trace_irq_enabled())
		kst_interrupt_report(why, ns);
}

#endif
