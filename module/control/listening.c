// SPDX-License-Identifier: GPL-2.0
#include "account/totals.h"
#include "base/error.h"
#include "features.h"
#include "keeper.h"
#include "listening.h"
#include "threads/table.h"
#include "timeline.h"

/* A child can inherit from a parent that a pass has yet to reach. */
#define PASSES 2

int kst_listening_start(void)
{
	struct kst_timeline *timeline = kst_timeline_new();

	if (!timeline)
		return kst_fail(-ENOMEM, "no memory for the timeline; lower timeline_kb");
	kst_timeline_publish(KST_OF_LISTENERS, timeline);
	return 0;
}

void kst_listening_started(void)
{
	kst_timeline_start(kst_timelines[KST_OF_LISTENERS], kst_now());
}

void kst_listening_stop(void)
{
	struct kst_timeline *timeline = kst_timelines[KST_OF_LISTENERS];

	kst_timeline_publish(KST_OF_LISTENERS, NULL);
	synchronize_rcu();
	kst_timeline_free(timeline);
}

static void choose(struct kst_thread *thread, struct task_struct *task, void *data)
{
	const struct kst_hearing *hearing = data;
	u8 others = thread->listeners & ~BIT(hearing->nr);

	WRITE_ONCE(thread->listeners, others | kst_in_pids(hearing->listener.pids, task)
						       << hearing->nr);
}

int kst_hearing_begin(struct kst_hearing *hearing)
{
	unsigned long features = BIT(hearing->wants_totals ? KST_TOTALS : KST_LISTENING);
	int err;

	while (hearing->nr < KST_MAX_LISTENERS && kst_listeners[hearing->nr])
		hearing->nr++;
	if (hearing->nr == KST_MAX_LISTENERS) {
		hearing->nr = 0;
		return kst_fail(-EBUSY,
				"watch and top are running %d times already; end one of them",
				KST_MAX_LISTENERS);
	}
	err = kst_features_get(features);
	if (err)
		return err;
	hearing->features = features;
	kst_timelines_tune();
	for (int i = 0; i < PASSES && hearing->listener.pids; i++) {
		kst_visit_threads(choose, hearing);
		synchronize_rcu_expedited();
	}
	hearing->next_exit = kst_totals_nr_exits();
	hearing->listener.since = kst_now();
	/* A probe that sees it sees its target. */
	smp_store_release(&kst_listeners[hearing->nr], &hearing->listener);
	kst_keeper_rearm();
	return 0;
}

void kst_hearing_end(struct kst_hearing *hearing)
{
	if (!hearing->features)
		return;
	WRITE_ONCE(kst_listeners[hearing->nr], NULL);
	kst_keeper_rearm();
	synchronize_rcu();
	kst_features_put(hearing->features);
	kst_timelines_tune();
}

bool kst_hearing_has_news(const struct kst_hearing *hearing)
{
	for (int i = 0; i < KST_INBOX_SLOTS; i++)
		if (READ_ONCE(hearing->listener.inbox[i].state) == KST_INBOX_READY)
			return true;
	return false;
}

unsigned int kst_hearing_take(struct kst_hearing *hearing, struct kst_alarm *alarms)
{
	struct kst_listener *listener = &hearing->listener;
	u32 oldest = atomic_read(&listener->next);
	unsigned int count = 0;

	for (u32 nr = 0; nr < KST_INBOX_SLOTS; nr++) {
		u32 i = (oldest + nr) % KST_INBOX_SLOTS;

		/* Pairs with the release in kst_listener_post(). */
		if (smp_load_acquire(&listener->inbox[i].state) != KST_INBOX_READY)
			continue;
		alarms[count++] = listener->inbox[i].alarm;
		smp_store_release(&listener->inbox[i].state, KST_INBOX_FREE); /* after the copy */
	}
	return count;
}
