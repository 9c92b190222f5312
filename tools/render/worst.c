// SPDX-License-Identifier: GPL-2.0
/* The worst view: the longest single stalls, each with its stack and its holder or waker. */
#include <stdio.h>
#include <string.h>

#include "analysis/gaps.h"
#include "analysis/outline.h"
#include "render/party.h"
#include "util/table.h"
#include "util/units.h"
#include "render/views.h"

static char *outline_of(const struct stall *stall)
{
	return stack_outline(stall->stack->frames,
			     !strcmp(stall->reason, kst_bucket_name(KST_PREEMPTED)));
}

static void add_stall(struct table *table, const struct stall *stall)
{
	GString *text = g_string_new(format_party(stall->thread).text);
	char *outline = outline_of(stall);

	if (stall->lock)
		g_string_append_printf(text, ", for %s", stall->lock);
	if (stall->holder.comm)
		g_string_append_printf(text, ", held by %s in %s", format_party(stall->holder).text,
				       stall->holder_state);
	else if (stall->lock)
		g_string_append(text, ", holder unknown");
	if (stall->waker.comm && !stall->holder.comm)
		g_string_append_printf(text, ", woken by %s", format_party(stall->waker).text);
	if (stall->unfinished)
		g_string_append(text, ", unfinished");

	table_add_all(table, format_duration(stall->total_ns).text);
	table_addf(table, "%.3f s", (double)stall->start_ns / NSEC_PER_SEC);
	table_add_all(table, stall->reason, text->str, "", "", "");
	table_addf(table, "  %s", outline);
	g_free(outline);
	g_string_free(text, true);
}

void worst_print(const struct recording *recording)
{
	struct table *table = table_new("rrll");
	const struct stall *stall;

	table_add_all(table, "length", "start", "reason", "thread, cause and stack");
	for_each_row(stall, recording->culprits->stalls)
		add_stall(table, stall);
	table_print(table, 0);
	note_losses(recording->status);
}

static void add_object(struct json_object *object, const struct stall *stall)
{
	struct json_object *holder;

	json_set_u64(object, "total_ns", stall->total_ns);
	json_set_u64(object, "start_ns", stall->start_ns);
	json_set_bool(object, "unfinished", stall->unfinished);
	json_set_u64(object, "pid", stall->thread.pid);
	json_set_u64(object, "tgid", stall->tgid);
	json_set_string(object, "comm", stall->thread.comm);
	json_set_string(object, "reason", stall->reason);
	json_set_string(object, "frames", stall->stack->frames);
	json_set_string(object, "lock", stall->lock);
	json_set_party(object, "waker", stall->waker);
	holder = json_set_party(object, "holder", stall->holder);
	if (holder)
		json_set_string(holder, "state", stall->holder_state);
}

void worst_print_json(const struct recording *recording)
{
	struct json_object *document = json_object_new_object();
	struct json_object *array = json_set_array(document, "stalls");
	const struct stall *stall;

	for_each_row(stall, recording->culprits->stalls)
		add_object(json_append_object(array), stall);
	json_print(document);
	note_losses(recording->status);
}
