// SPDX-License-Identifier: GPL-2.0
/* A listener's views, which are private to the tool: an excerpt of the shared timeline, and totals. */
#include "account/totals.h"
#include "control/causes.h"
#include "control/listening.h"
#include "control/timeline.h"
#include "settings/settings.h"
#include "settings/status.h"
#include "threads/table.h"
#include "view.h"

/* The span that has all of @alarms. It is unfinished if any is. */
static struct kst_alarm span_of(const struct kst_list *alarms, u64 now)
{
	struct kst_alarm span = kst_alarm_at(now, now);
	const struct kst_alarm *alarm;
	bool unfinished = false;
	u64 to = 0;

	kst_list_for_each(alarm, alarms) {
		if (alarm->from <= span.from)
			span = *alarm;
		to = max(to, alarm->from + alarm->ns);
		unfinished |= alarm->unfinished;
	}
	span.ns = max(to, span.from) - span.from;
	span.unfinished = unfinished;
	return span;
}

int kst_view_excerpt(struct kst_view *view)
{
	const struct kst_timeline *timeline = kst_timelines[KST_OF_LISTENERS];
	struct kst_hearing *hearing = kst_own_hearing();
	u64 recent_ns = hearing ? xchg(&hearing->recent_ns, 0) : 0, from, to;
	struct kst_alarm span;
	int err = 0;

	if (!hearing)
		return 0;
	if (kst_list_init(&view->alarms, sizeof(span), KST_INBOX_SLOTS))
		return -ENOMEM;
	if (!recent_ns)
		view->alarms.count = kst_hearing_take(hearing, view->alarms.items);
	span = span_of(&view->alarms, kst_now());
	if (recent_ns || span.unfinished) {
		kst_timelines_catch_up();
		kst_causes_find_owners();
	}

	from = span.from - timeline->origin;
	to = from + span.ns;
	if (recent_ns) {
		from -= min(recent_ns, span.from - hearing->listener.since);
		err = kst_excerpt_take_latest(&view->timeline, timeline, &from, to);
		span = kst_alarm_at(timeline->origin + from, timeline->origin + to);
	} else if (span.ns) {
		err = kst_excerpt_take_longest(&view->timeline, timeline, from, to);
	}
	/* The stalls are still worth telling without their paths. */
	if (err)
		kst_count(KST_LOST_RECORDS);
	kst_excerpt_narrow(&view->timeline, from, to, hearing->nr);
	view->origin = span.from;
	view->stacks = kst_stacks_get_latest();
	view->objects = kst_objects_get(kst_objects);
	view->status = kst_status_of_excerpt(&span, atomic64_xchg(&hearing->listener.missed, 0));
	return view->status ? 0 : -ENOMEM;
}

struct reading {
	struct kst_list *list;
	unsigned int listener;
	int err;
};

static void read_thread(struct kst_thread *thread, struct task_struct *task, void *data)
{
	struct reading *reading = data;

	reading->err = reading->err ?: kst_list_make_room(reading->list);
	rcu_read_lock();
	if (!reading->err && kst_thread_task(thread) == task &&
	    kst_listeners_of(thread, task) & BIT(reading->listener))
		kst_totals_read(thread, task, kst_list_add(reading->list));
	rcu_read_unlock();
}

/* The exits come last, so that a thread which ends meanwhile is there twice, and not missed. */
int kst_view_totals(struct kst_view *view)
{
	struct kst_hearing *hearing = kst_own_hearing();
	struct kst_list *list = &view->readings;
	struct reading reading = { list, hearing ? hearing->nr : 0 };
	u64 nr_exits;

	if (!hearing || !hearing->wants_totals)
		return 0;
	if (kst_list_init(list, sizeof(struct kst_reading), 64))
		return -ENOMEM;
	kst_timelines_catch_up();
	kst_visit_tasks(read_thread, &reading);
	nr_exits = kst_totals_nr_exits();
	view->lost_exits = nr_exits - min(nr_exits, hearing->next_exit + KST_KEPT_EXITS);
	for (hearing->next_exit += view->lost_exits; hearing->next_exit < nr_exits;
	     hearing->next_exit++) {
		struct kst_reading *exit;
		int err;

		if (reading.err || kst_list_make_room(list))
			return -ENOMEM;
		exit = kst_list_item(list, list->count);
		err = kst_totals_read_exit(hearing->next_exit, exit);
		if (err == -EAGAIN)
			break;
		view->lost_exits += !!err;
		list->count += !err && exit->listeners & BIT(hearing->nr);
	}
	return reading.err;
}
