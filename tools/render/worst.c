// SPDX-License-Identifier: GPL-2.0
/* The worst view: the longest single stalls, each with its stack and its holder or waker. */
#include "render/views.h"

static void add_stall(struct table *table, const struct stall *stall)
{
	g_autoptr(GString) text = g_string_new(describe_party(stall->thread));
	bool preempted = !strcmp(stall->reason, kst_bucket_name(KST_PREEMPTED));

	if (stall->lock)
		say(text, ", for %s", stall->lock);
	else if (cause_says_more(stall->cause.id))
		say(text, ", %s", describe_cause(stall->cause));
	if (stall->holder.comm)
		say(text, ", held by %s", describe_party(stall->holder));
	else if (stall->lock)
		say(text, ", holder unknown");
	if (stall->holder.comm && strcmp(stall->holder_state, kst_bucket_name(KST_UNKNOWN)) != 0)
		say(text, " in %s", stall->holder_state);
	if (stall->waker.comm && !stall->holder.comm)
		say(text, ", woken by %s", describe_party(stall->waker));
	table_add(table, "%s\t%.3f s\t%s\t%s%s", format_duration(stall->total_ns).text,
		  (double)stall->start_ns / NSEC_PER_SEC, stall->reason, text->str,
		  stall->unfinished ? ", unfinished" : "");
	table_add(table, "\t\t\t  %s", stack_outline(stall->stack->frames, preempted));
}

void worst_print(const struct recording *recording, const struct view_options *options)
{
	struct table *table = table_new("rrll");

	table_add(table, "length\tstart\treason\tthread, cause and stack");
	for_each_row(const struct stall, stall, recording->stalls)
		add_stall(table, stall);
	table_print(table, 0);
}

void worst_print_json(const struct recording *recording, const struct view_options *options)
{
	json_each_row("stalls", const struct stall, stall, recording->stalls) {
		json_keys(KEY("total_ns", stall->total_ns), KEY("start_ns", stall->start_ns),
			  KEY("unfinished", (bool)stall->unfinished), KEY("pid", stall->thread.pid),
			  KEY("tgid", stall->tgid), KEY("comm", stall->thread.comm),
			  KEY("reason", stall->reason), KEY("frames", stall->stack->frames),
			  KEY("lock", stall->lock), KEY("cause", stall->cause.name),
			  KEY("object", stall->cause.object));
		json_party("waker", stall->waker);
		json_in_party("holder", stall->holder)
			json_keys(KEY("state", stall->holder_state));
	}
}
