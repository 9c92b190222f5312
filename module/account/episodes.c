// SPDX-License-Identifier: GPL-2.0
/* Follows a thread that reclaims or compacts memory for itself. Process context. */
#include "base/context.h"
#include "causes/blocked.h"
#include "episodes.h"
#include "events/events.h"
#include "running.h"
#include "threads/table.h"

/* A start is 0 outside an episode. Owner, while KST_EPISODES is active. */
struct episodes {
	u64 start[KST_NR_EPISODES];
	u8 order[KST_NR_EPISODES];
	bool throttled; /* the next direct one has begun already */
	u64 serial;
};

static const char *const names[KST_NR_EPISODES] = { "direct", "memcg", "node", "compact" };
static struct kst_extra all_episodes;
static u64 timed_since;

static struct episodes *episodes_of(const struct kst_thread *thread)
{
	struct episodes *episodes;

	if (!thread || !kst_active(KST_EPISODES))
		return NULL;
	episodes = kst_extra_of(&all_episodes, thread);
	/* The slot's last thread may have been killed while it was throttled. */
	if (episodes->serial != thread->serial)
		*episodes = (struct episodes){ .serial = thread->serial };
	return episodes;
}

void kst_compaction_order(int order)
{
	struct episodes *episodes;

	kst_probe_enter();
	episodes = episodes_of(kst_current());
	if (episodes)
		episodes->order[KST_COMPACT] = order;
	kst_probe_exit();
}

/* Direct reclaim begins here, though the kernel says so only afterwards. Owner. */
void kst_reclaim_throttled(struct kst_thread *thread, u64 now)
{
	struct episodes *episodes = episodes_of(thread);

	if (!episodes || episodes->throttled)
		return;
	episodes->start[KST_DIRECT] = now;
	episodes->throttled = true;
}

static void report(struct kst_thread *thread, enum kst_episode kind, u64 now,
		   unsigned long nr_reclaimed)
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
	struct episodes episodes = *(struct episodes *)kst_extra_of(&all_episodes, thread);

	if (episodes.serial != thread->serial)
		episodes = (struct episodes){};
	for (int kind = 0; kind < KST_NR_EPISODES; kind++)
		if (episodes.start[kind])
			trace_reclaim_cut(census, thread, task, kst_since(episodes.start[kind]),
					  names[kind], episodes.order[kind], 0);
	if (!memchr_inv(episodes.start, 0, sizeof(episodes.start)) &&
	    kst_thread_bucket(thread) == KST_RECLAIM)
		trace_reclaim_cut(census, thread, task,
				  kst_since(max(READ_ONCE(thread->since), timed_since)), "unknown",
				  0, 0);
}

void kst_episode_begins(enum kst_episode kind, int order, const unsigned long *here)
{
	struct episodes *episodes;
	struct kst_thread *thread;
	u64 now = kst_now();

	kst_probe_enter();
	thread = kst_current();
	if (thread) {
		/* Reclaim for so large a page only makes room for compaction to work in. */
		if (!thread->reclaim_depth && kst_active(KST_REASONS))
			thread->reclaim_why = kst_why_reclaims(
				kind == KST_COMPACT ||
					(kind == KST_DIRECT && order > PAGE_ALLOC_COSTLY_ORDER),
				here);
		thread->reclaim_depth++;
		kst_cause_changed(thread, now, here);
	}
	episodes = episodes_of(thread);
	if (episodes) {
		if (kind != KST_DIRECT || !episodes->throttled)
			episodes->start[kind] = now;
		if (kind != KST_COMPACT)
			episodes->order[kind] = order;
		episodes->throttled = false;
	}
	kst_probe_exit();
}

void kst_episode_ends(enum kst_episode kind, unsigned long nr_reclaimed, const unsigned long *here)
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

int kst_episodes_start(void)
{
	timed_since = kst_now();
	return kst_extra_start(&all_episodes, sizeof(struct episodes));
}

void kst_episodes_stop(void)
{
	kst_extra_stop(&all_episodes);
}
