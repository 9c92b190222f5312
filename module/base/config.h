/* SPDX-License-Identifier: GPL-2.0 */
/* The numbers that the settings ask for. */
#ifndef KSTALL_BASE_CONFIG_H
#define KSTALL_BASE_CONFIG_H

/* Sizes apply when a table is next allocated. */
struct kst_config {
	unsigned long min_us;
	unsigned long max_threads;
	unsigned long max_stacks;
	unsigned long timeline_kb;
};

/* On PREEMPT_RT, the index of names takes the memory of the rest. */
#ifdef CONFIG_PREEMPT_RT
#define KST_DEFAULT_THREADS 8192
#else
#define KST_DEFAULT_THREADS 12288
#endif
#define KST_DEFAULT_STACKS 16384
#define KST_LEAST_TIMELINE_KB 896
#define KST_SHARED_TIMELINE_KB 256
#define KST_DEFAULT_TIMELINE_KB (KST_LEAST_TIMELINE_KB + KST_SHARED_TIMELINE_KB)

extern struct kst_config kst_config;

#endif
