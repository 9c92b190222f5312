/* SPDX-License-Identifier: GPL-2.0 */
/* Tracepoint prototypes that differ between kernels. KST_HOOK() checks the result. */
#ifndef KSTALL_COMPAT_TRACEPOINTS_H
#define KSTALL_COMPAT_TRACEPOINTS_H

#include <linux/types.h>

#if KST_HAS_WIDE_CLONE_FLAGS
#define kst_clone_flags_t u64
#else
#define kst_clone_flags_t unsigned long
#endif

/* It needs <trace/events/timer.h>. */
#define kst_expiry_time_t                                                              \
	typeof(__builtin_choose_expr(__same_type(&trace_hrtimer_expire_entry,          \
						 void (*)(struct hrtimer *, ktime_t)), \
				     (ktime_t)0, (ktime_t *)NULL))

struct mem_cgroup;

#if KST_HAS_RECLAIM_MEMCG
#define KST_RECLAIM_BEGIN_ARGS gfp_t gfp, int order, struct mem_cgroup *memcg
#define KST_RECLAIM_END_ARGS unsigned long nr_reclaimed, struct mem_cgroup *memcg
#else
#define KST_RECLAIM_BEGIN_ARGS int order, gfp_t gfp
#define KST_RECLAIM_END_ARGS unsigned long nr_reclaimed
#endif

#endif
