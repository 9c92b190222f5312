// SPDX-License-Identifier: GPL-2.0
#include "capture/trigger.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "capture/instance.h"
#include "capture/module.h"
#include "capture/pidfilter.h"
#include "util/message.h"
#include "util/text.h"

/* Hist triggers know it, but no format lists it. */
#define CPU_FIELD "common_cpu"

static struct tep_event *read_format(struct tep_handle *tep, const struct plan *plan)
{
	struct tep_event *event = NULL;
	int size = 0;
	char *format =
		tracefs_event_file_read(instance_get(), plan->system, plan->event, "format", &size);

	if (!format)
		die("this kernel has no event %s:%s; tracefs lists them in available_events",
		    plan->system, plan->event);
	if (!tracefs_event_file_exists(instance_get(), plan->system, plan->event, "hist"))
		die("%s:%s takes no hist trigger; use a kernel with CONFIG_HIST_TRIGGERS",
		    plan->system, plan->event);
	tep_set_loglevel(TEP_LOG_NONE);
	if (tep_parse_format(tep, &event, format, size, plan->system) || !event)
		die("cannot read the format of %s:%s; please report this", plan->system,
		    plan->event);
	free(format);
	return event;
}

static char *list_fields(const struct tep_event *event)
{
	GString *list = g_string_new(NULL);

	for (const struct tep_format_field *field = event->format.fields; field;
	     field = field->next)
		if (!g_str_has_prefix(field->name, "__"))
			g_string_append_printf(list, "%s, ", field->name);
	g_string_append(list, "common_pid and " CPU_FIELD);
	return g_string_free(list, false);
}

/* @key is a field's name, perhaps with a modifier. */
static enum field_kind kind_of(struct tep_event *event, const char *key)
{
	g_autofree char *name = g_strndup(key, strcspn(key, "."));
	const struct tep_format_field *field = tep_find_any_field(event, name);

	if (!strcmp(name, CPU_FIELD))
		return FIELD_UNSIGNED;
	if (!field)
		die_usage("there is no field '%s'; choose from %s", name, list_fields(event));
	if (field->flags & TEP_FIELD_IS_STRING)
		return FIELD_STRING;
	if (field->flags & TEP_FIELD_IS_ARRAY)
		die_usage("'%s' is an array; choose a number or a string", name);
	return field->flags & TEP_FIELD_IS_SIGNED ? FIELD_SIGNED : FIELD_UNSIGNED;
}

/* The last entry of @instance's error_log, without its time, or else the text of errno. */
static const char *kernel_reason(struct tracefs_instance *instance)
{
	const char *cause = strerror(errno);
	char *entry = tracefs_error_last(instance);

	if (!entry || !strstr(entry, "] "))
		return cause;
	entry = strstr(entry, "] ") + 2;
	return strsep(&entry, "\n");
}

/* Older kernels log a bad filter only when it is an event's own, so try it there first. */
static void check_filter(const struct plan *plan, const struct tep_event *event)
{
	const char *filter = plan->question->where;

	if (tracefs_event_file_write(instance_get(), plan->system, plan->event, "filter", filter) <
	    0) {
		const char *reason = kernel_reason(instance_get());

		die_usage("the kernel refused the filter '%s': %s; the fields are %s", filter,
			  reason, list_fields(event));
	}
	tracefs_event_file_write(instance_get(), plan->system, plan->event, "filter", "0");
}

static enum field_kind check_fields(const struct plan *plan)
{
	g_auto(GStrv) keys = g_strsplit(plan->question->by ?: "", ",", -1);
	struct tep_handle *tep = tep_alloc();
	struct tep_event *event = read_format(tep, plan);
	enum field_kind kind = kind_of(event, plan->question->of);

	for (char **key = keys; *key; key++)
		kind_of(event, *key);
	if (plan->question->where)
		check_filter(plan, event);
	tep_free(tep);
	return kind;
}

static void define_events(const struct plan *plan)
{
	for (guint i = 0; i < plan->definitions->len; i++) {
		const char *text = plan->definitions->pdata[i];

		if (tracefs_instance_file_append(NULL, "dynamic_events", text) < 0)
			die("the kernel refused '%s': %s; it needs CONFIG_UPROBE_EVENTS and CONFIG_SYNTH_EVENTS",
			    text, strerror(errno));
	}
}

static void set_trigger(const struct plan *plan, const struct trigger *trigger)
{
	if (tracefs_event_file_append(instance_get(), trigger->system, trigger->event, "trigger",
				      trigger->text) < 0)
		die("the kernel refused '%s': %s; %s", trigger->text, kernel_reason(instance_get()),
		    question_uses_module(plan->question) ? "see last_error in the module's status" :
							   "try other fields, or fewer");
}

static u64 missed_in_all(const struct question *question)
{
	struct status *status;
	u64 missed = 0;

	if (!question_uses_module(question))
		return 0;
	status = module_status();
	if (!strcmp(question->event, "func"))
		missed = status_get_u64(status, "lost_returns");
	else if (!strcmp(question->event, "block_io"))
		missed = status_get_u64(status, "lost_requests");
	status_free(status);
	return missed;
}

struct counter counter_start(const struct question *question, const struct run *run)
{
	bool filtered = !target_is_everything(run->target);
	struct counter counter = { .plan = plan_new(question, instance_group()) };
	const struct trigger *trigger;

	define_events(counter.plan);
	counter.kind = check_fields(counter.plan);
	plan_count(counter.plan, counter.kind, filtered && question_uses_module(question));

	if (filtered && question_uses_module(question))
		target_select(run);
	else if (filtered)
		pidfilter_set(run, question->with_children);
	if (question->functions)
		module_set("functions", question->functions, "check the name");
	if (question->sample_event)
		module_set("sample_event", question->sample_event, "see 'kstall doctor'");

	for_each_row(trigger, counter.plan->triggers)
		set_trigger(counter.plan, trigger);
	counter.missed_before = missed_in_all(question);
	return counter;
}

static char *read_hist(const char *system, const char *event)
{
	char *text = tracefs_event_file_read(instance_get(), system, event, "hist", NULL);

	if (!text)
		die("cannot read the histogram of %s:%s: %s; run 'kstall doctor'", system, event,
		    strerror(errno));
	return text;
}

/* The calls that found no room to wait for their end. */
static u64 dropped_pairs(const struct plan *plan)
{
	char *text = read_hist(plan->group, PROBE_BEGIN);
	const char *total = g_strrstr(text, "Dropped:");
	u64 dropped = total ? g_ascii_strtoull(total + strlen("Dropped:"), NULL, 10) : 0;

	free(text);
	return dropped;
}

struct histogram *counter_read(const struct counter *counter)
{
	const struct plan *plan = counter->plan;
	char *text = read_hist(plan->system, plan->event);
	GError *error = NULL;
	struct histogram *histogram =
		histogram_parse(text, plan->question->of, counter->kind, &error);

	if (!histogram)
		die("the kernel's histogram is not as expected: %s", error->message);
	if (plan->question->probe)
		histogram->dropped += dropped_pairs(plan);
	free(text);
	return histogram;
}

u64 counter_missed(const struct counter *counter)
{
	return missed_in_all(counter->plan->question) - counter->missed_before;
}
