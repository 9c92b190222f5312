/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tells on whose behalf a CPU runs NET_RX. On loopback a thread raises it for its own send, and what
 * it wakes is then that thread's doing. Probes, while KST_INTERRUPTS is active.
 */
#ifndef KSTALL_ACCOUNT_SENDERS_H
#define KSTALL_ACCOUNT_SENDERS_H

#include <linux/interrupt.h>

#include <kstall/timeline.h>

struct kst_sender {
	u32 pid;
	u8 ending; /* for the waits that it ends */
	u8 softirq; /* one more than that which is running, or 0 */
};

DECLARE_PER_CPU(struct kst_sender, kst_sender);

/* A kernel thread whose only job is to do interrupts' work. */
static inline bool kst_is_irq_thread(const struct task_struct *task)
{
	return task->flags & PF_KTHREAD &&
	       (str_has_prefix(task->comm, "irq/") || str_has_prefix(task->comm, "irq_work/") ||
		str_has_prefix(task->comm, "ksoftirqd/") || str_has_prefix(task->comm, "ktimers/"));
}

static __always_inline bool kst_in_softirq(unsigned int nr)
{
	return !in_hardirq() && this_cpu_read(kst_sender.softirq) == nr + 1;
}

/* NET_RX is being raised. If it does that itself, as for an ACK, the sender stays. */
static __always_inline void kst_net_rx_raised(void)
{
	enum kst_ending ending = KST_ENDED_BY_INTERRUPT;

	if (in_task())
		ending = current->flags & PF_KTHREAD ? KST_ENDED_BY_INTERRUPT : KST_ENDED_BY_THREAD;
	else if (kst_in_softirq(NET_RX_SOFTIRQ))
		return;
	else if (kst_in_softirq(TIMER_SOFTIRQ) || kst_in_softirq(HRTIMER_SOFTIRQ))
		ending = KST_ENDED_BY_NET_TIMER;
	this_cpu_write(kst_sender.pid, current->pid);
	this_cpu_write(kst_sender.ending, ending);
}

/* In an interrupt: how a wait ends that it ends. For KST_ENDED_BY_THREAD, kst_sender has the pid. */
static __always_inline enum kst_ending kst_interrupt_ending(void)
{
	return kst_in_softirq(NET_RX_SOFTIRQ) ? this_cpu_read(kst_sender.ending) :
						KST_ENDED_BY_INTERRUPT;
}

static __always_inline bool kst_runs_own_send(void)
{
	return kst_interrupt_ending() == KST_ENDED_BY_THREAD &&
	       this_cpu_read(kst_sender.pid) == current->pid;
}

#endif
