/* SPDX-License-Identifier: GPL-2.0 */
/* How a wait ended, shared by the module and the tool. See Documentation/formats.md. */
#ifndef KSTALL_TIMELINE_H
#define KSTALL_TIMELINE_H

enum kst_ending {
	KST_ENDED_BY_NOBODY, /* a signal, or it has not ended */
	KST_ENDED_BY_INTERRUPT,
	KST_ENDED_BY_NET_TIMER, /* a packet that a timer sent */
	KST_OURS, /* not a wait's end: a kworker has run for kstall */
	KST_BOOSTED, /* nor is this: the thread has inherited a priority */
	/* These name a thread. */
	KST_FORKED, /* not a wait's end: this is the thread's first stretch */
	KST_ENDED_BY_THREAD,
	KST_ENDED_BY_EXIT,
	KST_ENDED_BY_KTHREAD,
	KST_ENDED_BY_IRQ_THREAD, /* a kernel thread that does interrupts' work */
	KST_HELD, /* no thread has ended it, but this one had the lock or the other end */
	KST_NR_ENDINGS,
};

static inline int kst_is_by_interrupt(enum kst_ending ending)
{
	return ending == KST_ENDED_BY_INTERRUPT || ending == KST_ENDED_BY_IRQ_THREAD;
}

static inline const char *kst_ending_name(enum kst_ending ending)
{
	static const char *const names[] = { "-",	"interrupt",  "net_timer", "kstall",
					     "boosted", "fork",	      "thread",	   "exit",
					     "kthread", "irq_thread", "holder" };

	return names[ending];
}

#endif
