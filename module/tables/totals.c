// SPDX-License-Identifier: GPL-2.0
/*
 * A listener's totals, which are private to the tool. A line has a thread's serial number, pid, tgid,
 * cgroup, whether it has exited, its name, and INDEX:NS for each total that is not 0. The serial
 * number 0 has the count of exits that were not kept, in place of the pid.
 */
#include "account/totals.h"
#include "view.h"

static int list_readings(struct kst_view *view, struct kst_list *lines)
{
	if (!view->readings.items)
		return -ENODATA;
	if (kst_list_make_room(&view->readings))
		return -ENOMEM;
	*(struct kst_reading *)kst_list_add(&view->readings) =
		(struct kst_reading){ .who = { KST_NAME("[lost]"), view->lost_exits } };
	*lines = view->readings;
	lines->is_borrowed = true;
	return 0;
}

static void show_reading(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_reading *reading = item;

	seq_printf(out, "%llu %u %u %llu %u %s", reading->serial, reading->who.pid, reading->tgid,
		   reading->cgroup_id, reading->exited, kst_name_field(reading->who.comm).text);
	for (int i = 0; i < KST_NR_TOTALS; i++)
		if (reading->ns[i] > 0)
			seq_printf(out, " %d:%lld", i, reading->ns[i]);
}

const struct kst_section kst_totals_table = {
	.name = "totals",
	.needs = KST_VIEW_TOTALS,
	.list = list_readings,
	.show = show_reading,
};
