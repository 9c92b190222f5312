// SPDX-License-Identifier: GPL-2.0
/* The stall that has stopped the timeline, or those that a listener has heard of. */
#include "events/fields.h"
#include "view.h"

static int list_frozen(struct kst_view *view, struct kst_list *lines)
{
	return kst_list_copy(lines, &view->alarms);
}

/* A freeze by hand has no stall. */
static int list_stalls(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_alarm *first = view->alarms.items;

	return view->alarms.count && first->ns ? list_frozen(view, lines) : -ENODATA;
}

static void show_wait(struct seq_file *out, struct kst_view *view, const struct kst_alarm *alarm)
{
	seq_printf(out, " %u %u %s ", alarm->who.pid, alarm->tgid, kst_bucket_name(alarm->bucket));
	kst_show_what(out, view, alarm->bucket, alarm->what);
}

static void show_us(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_alarm *alarm = item;

	seq_printf(out, "%llu %llu", kst_to_us(alarm->ns), kst_to_us(alarm->from - view->origin));
	show_wait(out, view, alarm);
	seq_printf(out, " %s", kst_name_field(alarm->who.comm).text);
}

static void show_ns(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_alarm *alarm = item;

	seq_printf(out, "%llu %llu %llu", alarm->ns, alarm->from - view->origin,
		   alarm->time_of_day);
	show_wait(out, view, alarm);
	seq_printf(out, " %u %s", alarm->unfinished, kst_name_field(alarm->who.comm).text);
}

const struct kst_section kst_frozen_table = {
	.name = "frozen",
	.needs = KST_VIEW_FROZEN,
	.columns = " us start_us pid tgid reason cause object comm",
	.list = list_frozen,
	.show = show_us,
};

const struct kst_section kst_alarms_section = {
	.name = "alarms",
	.needs = KST_VIEW_FROZEN,
	.columns = KST_ALARM_COLUMNS(KST_COLUMN_NAME),
	.list = list_stalls,
	.show = show_ns,
};
