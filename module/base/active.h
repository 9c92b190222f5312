/* SPDX-License-Identifier: GPL-2.0 */
/* What is switched on: the features in use, and the open window. Any context. */
#ifndef KSTALL_BASE_ACTIVE_H
#define KSTALL_BASE_ACTIVE_H

#include <linux/atomic.h>
#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/types.h>

/* A feature's own needs come before it. */
enum kst_feature {
	KST_LEDGER,
	KST_DEPOT,
	KST_OBJECTS,
	KST_LIMITS, /* the causes of waits for a CPU */
	KST_REASONS, /* the causes of the other waits */
	KST_OWNERSHIP,
	KST_INTERRUPTS,
	KST_STACKS,
	KST_EVERY_STACK, /* not only those of selected threads */
	KST_WAKERS,
	KST_BLAME, /* wakers' stacks, and who had the CPU */
	KST_LOCKS,
	KST_FAULTS,
	KST_RUNQ_LENGTHS,
	KST_SAMPLER,
	KST_FAULT_TIMES,
	KST_EPISODES,
	KST_BLOCK_IO,
	KST_FUNCTIONS,
	KST_USER,
	KST_TIMELINES, /* the keeper */
	KST_LISTENING, /* the timeline that listeners share */
	KST_TOTALS,
	KST_NR_FEATURES,
};

struct kst_ledger;

/* The walker writes these. */
extern unsigned long kst_features;
extern struct kst_ledger *kst_ledger;

static inline bool kst_active(enum kst_feature feature)
{
	/* Pairs with the release in kst_features_get(). */
	return smp_load_acquire(&kst_features) & BIT(feature);
}

static inline struct kst_ledger *kst_open_ledger(void)
{
	return READ_ONCE(kst_ledger);
}

#endif
