// SPDX-License-Identifier: GPL-2.0
#include "base/error.h"
#include "causes.h"
#include "freeze.h"
#include "keeper.h"
#include "timeline.h"
#include "window.h"

static struct kst_timeline *latest_timeline(void)
{
	return kst_window ? kst_window->ledger.timeline : NULL;
}

static bool is_frozen(const struct kst_timeline *timeline)
{
	return timeline && smp_load_acquire(&timeline->is_frozen); /* see kst_freeze() */
}

void kst_freeze_settle(void)
{
	struct kst_timeline *timeline = kst_timelines[KST_OF_WINDOW];

	if (!is_frozen(timeline))
		return;
	kst_timelines_catch_up();
	kst_causes_find_owners();
	kst_timeline_finish(timeline);
	kst_keeper_rearm();
}

const struct kst_timeline *kst_frozen_timeline(void)
{
	/* In this order, one that freezes meanwhile is not given out half done. */
	if (!is_frozen(latest_timeline()))
		return NULL;
	kst_freeze_settle();
	return latest_timeline();
}

bool kst_freeze_is_awaited(void)
{
	if (latest_timeline())
		return kst_open_ledger() && !is_frozen(latest_timeline());
	return kst_freeze_over.ns;
}

/* What the rings have stays in them. The time in between is missing. */
static void thaw(struct kst_timeline *timeline)
{
	/* No probe has it any more. */
	synchronize_rcu_expedited();
	kst_free(timeline->last.records);
	timeline->last = (struct kst_excerpt){};
	timeline->last_freeze = timeline->end;
	timeline->start = KST_NEVER;
	timeline->end = KST_NEVER;
	timeline->is_frozen = false;
	timeline->is_finished = false;
	kst_timeline_publish(KST_OF_WINDOW, timeline);
	synchronize_rcu_expedited();
	kst_timeline_start(timeline, kst_now());
	kst_keeper_rearm();
}

int kst_freeze_set(bool frozen)
{
	struct kst_timeline *timeline = kst_open_ledger() ? latest_timeline() : NULL;
	u64 now = kst_now();
	struct kst_alarm by_hand = kst_alarm_at(now, now);

	if (!timeline && frozen)
		return kst_fail(-EINVAL, "freeze: no timeline is running; add timeline to collect");
	if (frozen) {
		by_hand.who = KST_NOBODY;
		kst_freeze(timeline, &by_hand);
		kst_freeze_settle();
	} else if (timeline && kst_frozen_timeline()) {
		thaw(timeline);
	}
	return 0;
}

void kst_freeze_arm(struct kst_threshold over)
{
	WRITE_ONCE(kst_freeze_over.causes, over.causes);
	WRITE_ONCE(kst_freeze_over.ns, over.ns);
	kst_keeper_rearm();
}
