// SPDX-License-Identifier: GPL-2.0
/* Follows a thread that reclaims or compacts memory for itself. Process context. */
#include <linux/mm.h>
#include <linux/swap.h>

#include <linux/compaction.h>

struct compact_control;

#include <trace/events/compaction.h>
#include <trace/events/vmscan.h>

#include "compat/tracepoints.h"
#include "output/emit.h"
#include "probes.h"

enum kind {
	DIRECT,
	MEMCG,
	NODE,
	COMPACT,
	NR_KINDS,
};

/* A start is 0 outside an episode. Owner, while KST_EPISODES is active. */
struct episodes {
	u64 start[NR_KINDS];
	u8 order[NR_KINDS];
	/* The thread that was throttled at the start of the next direct one, or 0. */
	u32 throttled_pid;
};

static const char *const names[NR_KINDS] = { "direct", "memcg", "node", "compact" };
static struct episodes *all_episodes;
static u64 timed_since;

static struct episodes *episodes_of(const struct kst_thread *thread)
{
	return thread && kst_active(KST_EPISODES) ? &all_episodes[kst_slot_of(thread)] : NULL;
}

static void note_order(enum kind kind, int order)
{
	struct episodes *episodes;

	kst_probe_enter();
	episodes = episodes_of(kst_current());
	if (episodes)
		episodes->order[kind] = order;
	kst_probe_exit();
}

/* Direct reclaim begins here, though the kernel says so only afterwards. Owner. */
void kst_reclaim_throttled(struct kst_thread *thread, u64 now)
{
	struct episodes *episodes = episodes_of(thread);

	if (!episodes || episodes->throttled_pid == thread->who.pid)
		return;
	episodes->start[DIRECT] = now;
	episodes->throttled_pid = thread->who.pid;
}

static void report(struct kst_thread *thread, enum kind kind, u64 now, unsigned long nr_reclaimed)
{
	struct episodes *episodes = episodes_of(thread);

	if (episodes && !episodes->start[kind])
		trace_reclaim_cut(KST_BEGAN_BEFORE, thread, current, kst_since(timed_since),
				  names[kind], 0, nr_reclaimed);
	if (!episodes || !kst_is_whole(!episodes->start[kind]))
		return;
	trace_reclaim(thread, current, max_t(s64, now - episodes->start[kind], 0), names[kind],
		      episodes->order[kind], nr_reclaimed);
	episodes->start[kind] = 0;
}

void kst_episodes_census(u32 census, const struct kst_thread *thread, struct task_struct *task)
{
	struct episodes episodes = *episodes_of(thread);

	for (int kind = 0; kind < NR_KINDS; kind++)
		if (episodes.start[kind])
			trace_reclaim_cut(census, thread, task, kst_since(episodes.start[kind]),
					  names[kind], episodes.order[kind], 0);
	if (!memchr_inv(episodes.start, 0, sizeof(episodes.start)) &&
	    kst_thread_bucket(thread) == KST_RECLAIM)
		trace_reclaim_cut(census, thread, task,
				  kst_since(max(READ_ONCE(thread->since), timed_since)), "unknown",
				  0, 0);
}

static void begin(enum kind kind, const unsigned long *here)
{
	struct episodes *episodes;
	struct kst_thread *thread;
	u64 now = kst_now();

	kst_probe_enter();
	thread = kst_current();
	if (thread) {
		thread->reclaim_depth++;
		kst_cause_changed(thread, now, here);
	}
	episodes = episodes_of(thread);
	if (episodes) {
		if (kind != DIRECT || episodes->throttled_pid != thread->who.pid)
			episodes->start[kind] = now;
		episodes->throttled_pid = 0;
	}
	kst_probe_exit();
}

static void end(enum kind kind, unsigned long nr_reclaimed, const unsigned long *here)
{
	struct kst_thread *thread;
	u64 now = kst_now();

	kst_probe_enter();
	thread = kst_current();
	if (thread && thread->reclaim_depth) {
		thread->reclaim_depth--;
		kst_cause_changed(thread, now, here);
	} else if (thread) {
		/* The episode began before the hooks were attached. */
		kst_ledger_update(kst_open_ledger(), thread, now, KST_CPU_RECLAIM);
	}
	report(thread, kind, now, nr_reclaimed);
	kst_probe_exit();
}

static void on_direct_begin(void *data, KST_RECLAIM_BEGIN_ARGS)
{
	note_order(DIRECT, order);
	begin(DIRECT, KST_HERE);
}

static void on_node_begin(void *data, int node, int order, gfp_t gfp)
{
	note_order(NODE, order);
	begin(NODE, KST_HERE);
}

static void on_direct_end(void *data, KST_RECLAIM_END_ARGS)
{
	end(DIRECT, nr_reclaimed, KST_HERE);
}

static void on_node_end(void *data, KST_RECLAIM_END_ARGS)
{
	end(NODE, nr_reclaimed, KST_HERE);
}

#ifdef CONFIG_MEMCG
static void on_memcg_begin(void *data, KST_RECLAIM_BEGIN_ARGS)
{
	note_order(MEMCG, order);
	begin(MEMCG, KST_HERE);
}

static void on_memcg_end(void *data, KST_RECLAIM_END_ARGS)
{
	end(MEMCG, nr_reclaimed, KST_HERE);
}
#endif

#ifdef CONFIG_COMPACTION
/* Comes before the compaction of each zone, whose own tracepoints hide the order. */
static void on_compact_wanted(void *data, int order, gfp_t gfp, int priority)
{
	note_order(COMPACT, order);
}

static void on_compact_begin(void *data, struct compact_control *control, unsigned long from,
			     unsigned long to, bool sync)
{
	if (kst_task_compacts(current))
		begin(COMPACT, KST_HERE);
}

static void on_compact_end(void *data, struct compact_control *control, unsigned long from,
			   unsigned long to, bool sync, int status)
{
	if (kst_task_compacts(current))
		end(COMPACT, 0, KST_HERE);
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

int kst_episodes_start(void)
{
	timed_since = kst_now();
	all_episodes = kst_alloc_per_thread(sizeof(*all_episodes));
	return all_episodes ? 0 : -ENOMEM;
}

void kst_episodes_stop(void)
{
	kst_free(all_episodes);
}
