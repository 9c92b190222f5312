// SPDX-License-Identifier: GPL-2.0
#include "recording/samples.h"

#include <string.h>

#include "recording/rows.h"
#include "recording/user.h"
#include "util/message.h"

#define NO_SAMPLES "it has no samples; record with oncpu in --collect"

static const struct column sample_columns[] = {
	{ "row", COLUMN_U64, offsetof(struct sample, row) },
	{ "stack_id", COLUMN_U64, offsetof(struct sample, stack_id) },
	{ "event", COLUMN_TEXT, offsetof(struct sample, event) },
	{ "bucket", COLUMN_TEXT, offsetof(struct sample, bucket_name) },
	{ "context", COLUMN_TEXT, offsetof(struct sample, context_name) },
	{ "irqs", COLUMN_TEXT, offsetof(struct sample, irqs_name) },
	{ "count", COLUMN_U64, offsetof(struct sample, count) },
	{ "weight", COLUMN_U64, offsetof(struct sample, weight) },
	{ "ip", COLUMN_TEXT, offsetof(struct sample, ip) },
	{ "object", COLUMN_TEXT, offsetof(struct sample, object) },
	{ "symbol", COLUMN_TEXT, offsetof(struct sample, symbol) },
	{ "user_stack_id", COLUMN_U64_OR_0, offsetof(struct sample, user_stack_id) },
	{},
};

static const struct column object_columns[] = {
	{ "object", COLUMN_TEXT, offsetof(struct object, name) },
	{ "build_id", COLUMN_TEXT, offsetof(struct object, build_id) },
	{},
};

static const char *find_event(const struct recording *recording, const char *name)
{
	for (char **event = recording->events; *event; event++)
		if (!g_ascii_strcasecmp(*event, name))
			return *event;
	return NULL;
}

/* False if a word is not one of its column's. */
static bool read_words(const struct recording *recording, struct sample *sample)
{
	while (sample->bucket < KST_UNKNOWN &&
	       strcmp(sample->bucket_name, kst_bucket_name(sample->bucket)) != 0)
		sample->bucket++;
	while (sample->context < KST_NR_CONTEXTS &&
	       strcmp(sample->context_name, kst_context_name(sample->context)) != 0)
		sample->context++;
	while (sample->irqs < KST_NR_IRQS &&
	       strcmp(sample->irqs_name, kst_irqs_name(sample->irqs)) != 0)
		sample->irqs++;
	sample->event = find_event(recording, sample->event);
	return sample->event && sample->context < KST_NR_CONTEXTS && sample->irqs < KST_NR_IRQS;
}

static bool link_sample(const struct recording *recording, struct sample *sample, GError **error)
{
	if (!read_words(recording, sample))
		return fail(error, "a sample has an unknown event, context or irqs" DAMAGED);
	sample->stack = link_stack(recording, sample->stack_id, "a sample", error);
	if (!sample->stack ||
	    !link_user_stack(recording, sample->user_stack_id, &sample->user, error))
		return false;
	if (sample->context == KST_IN_USER)
		sample->user = user_stack_at(recording, sample->user,
					     g_ascii_strtoull(sample->ip, NULL, 16));

	if (sample->bucket == KST_UNKNOWN && sample->row <= KST_SAMPLE_LOST_ROW) {
		sample->comm = sample->row == KST_SAMPLE_IDLE_ROW ? IDLE_NAME : "[lost]";
		return true;
	}
	if (sample->bucket >= KST_FIRST_REASON)
		return fail(error, "a sample has the bucket '%.40s'" DAMAGED, sample->bucket_name);
	sample->thread = link_thread(recording, sample->row, "a sample", error);
	if (!sample->thread)
		return false;
	sample->comm = sample->thread->comm;
	return true;
}

bool samples_read(struct recording *recording, GError **error)
{
	const char *events = status_get(recording->status, "sampled_events");
	struct snapshot *snapshot = recording->snapshot;
	struct sample *sample;
	u64 total = 0;

	recording->samples = g_array_new(false, false, sizeof(struct sample));
	recording->objects = g_array_new(false, false, sizeof(struct object));
	recording->has_samples = events && snapshot_has(snapshot, "samples");
	recording->events = g_strsplit(recording->has_samples ? events : "", ",", KST_MAX_EVENTS);
	if (!snapshot_read(snapshot, "samples", sample_columns, recording->samples, error) ||
	    !snapshot_read(snapshot, "objects", object_columns, recording->objects, error))
		return false;

	for_each_row(sample, recording->samples) {
		if (!link_sample(recording, sample, error))
			return false;
		if (__builtin_add_overflow(total, sample->weight, &total))
			return fail(error, "its samples weigh more than 64 bits hold" DAMAGED);
	}
	return true;
}

void samples_free(struct recording *recording)
{
	g_clear_pointer(&recording->samples, g_array_unref);
	g_clear_pointer(&recording->objects, g_array_unref);
	g_strfreev(recording->events);
}

const char *samples_event(const struct recording *recording, const char *name, GError **error)
{
	const char *event = name ? find_event(recording, name) : recording->events[0];

	if (!recording->has_samples)
		fail(error, NO_SAMPLES);
	else if (!event)
		fail(error, "it has no samples of '%.40s'; choose from %.200s", name,
		     status_get(recording->status, "sampled_events"));
	return event;
}

const char *samples_event_or_die(const struct recording *recording, const char *name,
				 const char *file)
{
	GError *error = NULL;
	const char *event = samples_event(recording, name, &error);

	if (!event)
		die("%s: %s", file, error->message);
	return event;
}

const char *samples_clock(const struct recording *recording, GError **error)
{
	for (char **event = recording->events; *event; event++)
		if (!strcmp(*event, "cycles") || !strcmp(*event, "cpu-clock"))
			return *event;
	if (recording->has_samples)
		fail(error, "none of its events measures time; record cycles or cpu-clock too");
	else
		fail(error, NO_SAMPLES);
	return NULL;
}

const char *samples_build_id(const struct recording *recording, const char *object)
{
	const struct object *known;

	for_each_row(known, recording->objects)
		if (!strcmp(known->name, object) && strcmp(known->build_id, "-") != 0)
			return known->build_id;
	return NULL;
}
