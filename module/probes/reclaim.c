// SPDX-License-Identifier: GPL-2.0
/* Tells the ledger when a thread reclaims or compacts memory for itself. Process context. */
#include <linux/mm.h>
#include <linux/swap.h>

#include <linux/compaction.h>

struct compact_control;

#include <trace/events/compaction.h>
#include <trace/events/vmscan.h>

#include "compat/tracepoints.h"
#include "probes.h"

static void begin(const unsigned long *here)
{
	struct kst_thread *thread;

	kst_probe_enter();
	thread = kst_current();
	if (thread) {
		thread->reclaim_depth++;
		kst_cause_changed(thread, kst_now(), here);
	}
	kst_probe_exit();
}

static void end(const unsigned long *here)
{
	struct kst_thread *thread;

	kst_probe_enter();
	thread = kst_current();
	if (thread && thread->reclaim_depth) {
		thread->reclaim_depth--;
		kst_cause_changed(thread, kst_now(), here);
	}
	kst_probe_exit();
}

static void on_direct_begin(void *data, KST_RECLAIM_BEGIN_ARGS)
{
	begin(KST_HERE);
}

static void on_node_begin(void *data, int node, int order, gfp_t gfp)
{
	begin(KST_HERE);
}

static void on_reclaim_end(void *data, KST_RECLAIM_END_ARGS)
{
	end(KST_HERE);
}

#ifdef CONFIG_COMPACTION
static void on_compact_begin(void *data, struct compact_control *control, unsigned long from,
			     unsigned long to, bool sync)
{
	if (kst_task_compacts(current))
		begin(KST_HERE);
}

static void on_compact_end(void *data, struct compact_control *control, unsigned long from,
			   unsigned long to, bool sync, int status)
{
	if (kst_task_compacts(current))
		end(KST_HERE);
}
#endif

static struct kst_hook reclaim_hooks[] = {
	KST_HOOK(mm_vmscan_direct_reclaim_end, on_reclaim_end),
	KST_HOOK(mm_vmscan_direct_reclaim_begin, on_direct_begin),
	KST_HOOK(mm_vmscan_node_reclaim_end, on_reclaim_end),
	KST_HOOK(mm_vmscan_node_reclaim_begin, on_node_begin),
#ifdef CONFIG_MEMCG
	KST_HOOK(mm_vmscan_memcg_reclaim_end, on_reclaim_end),
	KST_HOOK(mm_vmscan_memcg_reclaim_begin, on_direct_begin),
#endif
#ifdef CONFIG_COMPACTION
	KST_HOOK(mm_compaction_end, on_compact_end),
	KST_HOOK(mm_compaction_begin, on_compact_begin),
#endif
};

struct kst_hooks kst_reclaim_hooks = KST_HOOKS(reclaim_hooks, true);
