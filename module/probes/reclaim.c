// SPDX-License-Identifier: GPL-2.0
/* The tracepoints of reclaim and compaction. Process context. */
#include <linux/mm.h>
#include <linux/swap.h>

#include <linux/compaction.h>

struct compact_control;

#include <trace/events/compaction.h>
#include <trace/events/vmscan.h>

#include "account/episodes.h"
#include "compat/sched.h"
#include "compat/tracepoints.h"
#include "hooks.h"
#include "kstack/walk.h"

static void on_direct_begin(void *data, KST_RECLAIM_BEGIN_ARGS)
{
	kst_episode_begins(KST_DIRECT, order, KST_HERE);
}

static void on_node_begin(void *data, int node, int order, gfp_t gfp)
{
	kst_episode_begins(KST_NODE, order, KST_HERE);
}

static void on_direct_end(void *data, KST_RECLAIM_END_ARGS)
{
	kst_episode_ends(KST_DIRECT, nr_reclaimed, KST_HERE);
}

static void on_node_end(void *data, KST_RECLAIM_END_ARGS)
{
	kst_episode_ends(KST_NODE, nr_reclaimed, KST_HERE);
}

#ifdef CONFIG_MEMCG
static void on_memcg_begin(void *data, KST_RECLAIM_BEGIN_ARGS)
{
	kst_episode_begins(KST_MEMCG, order, KST_HERE);
}

static void on_memcg_end(void *data, KST_RECLAIM_END_ARGS)
{
	kst_episode_ends(KST_MEMCG, nr_reclaimed, KST_HERE);
}
#endif

#ifdef CONFIG_COMPACTION
/* Comes before the compaction of each zone, whose own tracepoints hide the order. */
static void on_compact_wanted(void *data, int order, gfp_t gfp, int priority)
{
	kst_compaction_order(order);
}

static void on_compact_begin(void *data, struct compact_control *control, unsigned long from,
			     unsigned long to, bool sync)
{
	if (kst_task_compacts(current))
		kst_episode_begins(KST_COMPACT, 0, KST_HERE);
}

static void on_compact_end(void *data, struct compact_control *control, unsigned long from,
			   unsigned long to, bool sync, int status)
{
	if (kst_task_compacts(current))
		kst_episode_ends(KST_COMPACT, 0, KST_HERE);
}
#endif

static struct kst_hook reclaim_hooks[] = {
	KST_HOOK(mm_vmscan_direct_reclaim_end, on_direct_end),
	KST_HOOK(mm_vmscan_direct_reclaim_begin, on_direct_begin),
	KST_HOOK(mm_vmscan_node_reclaim_end, on_node_end),
	KST_HOOK(mm_vmscan_node_reclaim_begin, on_node_begin),
#ifdef CONFIG_MEMCG
	KST_HOOK(mm_vmscan_memcg_reclaim_end, on_memcg_end),
	KST_HOOK(mm_vmscan_memcg_reclaim_begin, on_memcg_begin),
#endif
#ifdef CONFIG_COMPACTION
	KST_HOOK(mm_compaction_end, on_compact_end),
	KST_HOOK(mm_compaction_begin, on_compact_begin),
	KST_HOOK(mm_compaction_try_to_compact_pages, on_compact_wanted),
#endif
};

struct kst_hooks kst_reclaim_hooks = KST_HOOKS(reclaim_hooks, true);
