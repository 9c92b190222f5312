/* SPDX-License-Identifier: GPL-2.0 */
/* What a sample says about the code that it interrupted, shared by the module and the tool. */
#ifndef KSTALL_SAMPLES_H
#define KSTALL_SAMPLES_H

/* Sampled at once. */
#define KST_MAX_EVENTS 8

/* The rows that a snapshot's samples can name although its threads don't. */
#define KST_SAMPLE_IDLE_ROW 0
#define KST_SAMPLE_LOST_ROW 1

enum kst_context {
	KST_IN_USER,
	KST_IN_KERNEL,
	KST_IN_SOFTIRQ,
	KST_IN_HARDIRQ,
	KST_NR_CONTEXTS,
};

enum kst_irqs {
	KST_IRQS_ON,
	KST_IRQS_OFF, /* seen by an NMI */
	KST_IRQS_HELD_BACK, /* inferred: the sample had to wait for them to reopen */
	KST_NR_IRQS,
};

/* Every name is zero-padded to this size, so it can be copied as a hist key. */
#define KST_CONTEXT_NAME_LEN 8

static inline const char *kst_context_name(enum kst_context context)
{
	static const char names[][KST_CONTEXT_NAME_LEN] = { "user", "kernel", "softirq",
							    "hardirq" };

	return names[context];
}

static inline const char *kst_irqs_name(enum kst_irqs irqs)
{
	static const char *const names[] = { "on", "off", "held_back" };

	return names[irqs];
}

#endif
