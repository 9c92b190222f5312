/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state that probes share, and the switches that attach them.
 *
 * Probes run with preemption off, which makes each an RCU reader: whatever
 * they can reach is unpublished, then drained with synchronize_rcu(), and only
 * then freed. Everything else runs in process context under kst_mutex.
 */
#ifndef KSTALL_H
#define KSTALL_H

#include <linux/ktime.h>
#include <linux/mutex.h>

#include "core/ledger.h"

/* Those that can interrupt one another on a CPU: task, softirq, hardirq and NMI. */
#define KST_NR_CONTEXTS 4

/* A feature's own needs come before it. */
enum kst_feature {
	KST_LEDGER,
	KST_DEPOT,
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
	KST_NR_FEATURES,
};

struct kst_state {
	struct kst_threads threads;
	struct kst_ledger *ledger; /* the open window's, or NULL */
	struct kst_depot *depot; /* valid while KST_DEPOT is active */
	struct kst_label *labels; /* likewise */
	struct kst_user *user; /* valid while KST_USER is active */
	struct kst_stream *stream; /* while the tool takes copies of user stacks, or NULL */
	unsigned long active; /* a bit for each feature */
};

extern struct kst_state kst;
extern struct mutex kst_mutex;
/* Between the end of loading and the start of unloading. */
extern bool kst_ready;

static inline u64 kst_now(void)
{
	return ktime_get_mono_fast_ns();
}

/* To the nearest, so that a sum of many short times is not too low. */
static inline u64 kst_to_us(u64 ns)
{
	return DIV_ROUND_CLOSEST(ns, NSEC_PER_USEC);
}

static inline bool kst_active(enum kst_feature feature)
{
	return READ_ONCE(kst.active) & BIT(feature);
}

static inline struct kst_ledger *kst_open_ledger(void)
{
	return READ_ONCE(kst.ledger);
}

/* features.c */
int kst_features_get(unsigned long features);
void kst_features_put(unsigned long features);

/* What the settings ask for. Sizes apply when a table is next allocated. */
struct kst_config {
	unsigned long min_us;
	unsigned long max_threads;
	unsigned long max_stacks;
};

#define KST_DEFAULT_THREADS 12288
#define KST_DEFAULT_STACKS 16384

extern struct kst_config kst_config;

/* support.c */
__printf(2, 3) int kst_fail(int err, const char *format, ...);
const char *kst_last_error(void);
void kst_count_many(enum kst_counter counter, u64 count);
u64 kst_counter_read(enum kst_counter counter);
void kst_counters_reset(void);
size_t kst_memory_used(void);

#endif
