// SPDX-License-Identifier: GPL-2.0
#include "capture/plan.h"

#include <stdio.h>
#include <string.h>

#include "capture/instance.h"
#include "capture/uprobes.h"
#include "recording/histogram.h"
#include "util/message.h"

#define TRACEFS "/sys/kernel/tracing"
#define SETTINGS "/sys/module/kstall/parameters"
#define SCRIPT_GROUP "kstall_script"
#define SCRIPT_INSTANCE TRACEFS "/instances/" SCRIPT_GROUP
#define SCRIPT_SECONDS 10

void plan_define(struct plan *plan, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_ptr_array_add(plan->definitions, g_strdup_vprintf(format, args));
	va_end(args);
}

void plan_trigger(struct plan *plan, const char *system, const char *event, const char *format, ...)
{
	struct trigger trigger = { system, event, NULL };
	va_list args;

	va_start(args, format);
	trigger.text = g_strdup_vprintf(format, args);
	va_end(args);
	g_array_append_val(plan->triggers, trigger);
}

struct plan *plan_new(const struct question *question, const char *group)
{
	struct plan *plan = g_new(struct plan, 1);

	*plan = (struct plan){
		.question = question,
		.group = group,
		.system = question->probe ? SYNTHETIC_SYSTEM : question->system,
		.event = question->probe ? group : question->event,
		.definitions = g_ptr_array_new(),
		.triggers = g_array_new(false, false, sizeof(struct trigger)),
	};
	if (question->probe)
		user_probe_plan(question->probe, plan, !strcmp(question->of, "interval_us"));
	return plan;
}

/* @sign_test, such as "> 0", comes last in the filter: that is how the reader knows it. */
static void add_counter(struct plan *plan, const char *buckets, const char *summed, bool selected,
			const char *sign_test)
{
	const struct question *question = plan->question;
	GString *text = g_string_new("hist:keys=");
	const char *joint = " if ";

	if (question->by)
		g_string_append_printf(text, "%s,", question->by);
	g_string_append_printf(text, "%s%s", question->of, buckets);
	if (summed)
		g_string_append_printf(text, ":vals=%s", summed);
	g_string_append_printf(text, ":size=%llu", question->entries);

	if (question->where) {
		g_string_append_printf(text, " if (%s)", question->where);
		joint = " && ";
	}
	if (selected) {
		g_string_append_printf(text, "%sselected == 1", joint);
		joint = " && ";
	}
	if (sign_test)
		g_string_append_printf(text, "%s%s %s", joint, question->of, sign_test);
	plan_trigger(plan, plan->system, plan->event, "%s", text->str);
	g_string_free(text, true);
}

void plan_count(struct plan *plan, enum field_kind kind, bool selected)
{
	const struct question *question = plan->question;
	bool has_ns = question_uses_module(question) && !strcmp(question->of, "us");
	const char *summed = has_ns ? "ns" : question->of;
	char buckets[32] = ".log2";

	if (question->width)
		g_snprintf(buckets, sizeof(buckets), ".buckets=%llu", question->width);

	if (kind == FIELD_STRING || question->exact) {
		if (question->width)
			die_usage("%s is not a number; leave out --linear", question->of);
		add_counter(plan, "", has_ns ? summed : NULL, selected, NULL);
	} else if (kind == FIELD_SIGNED) {
		/* The kernel's buckets know no sign, so what lies below them is counted exactly. */
		add_counter(plan, buckets, summed, selected, question->width ? ">= 0" : "> 0");
		add_counter(plan, "", summed, selected, question->width ? "< 0" : "<= 0");
	} else {
		add_counter(plan, buckets, summed, selected, NULL);
	}
}

static G_GNUC_PRINTF(2, 3) void print_echo(const char *text, const char *redirection, ...)
{
	g_autofree char *quoted = g_shell_quote(text);
	va_list args;

	printf("echo %s ", quoted);
	va_start(args, redirection);
	vprintf(redirection, args);
	va_end(args);
	putchar('\n');
}

static void print_settings(const struct question *question, const struct target *target, bool set)
{
	if (target->pids) {
		g_autofree char *pids = target_pid_list(target);

		print_echo(set ? pids : "", "> " SETTINGS "/pids");
	}
	if (target->cgroup)
		print_echo(set ? target->cgroup : "", "> " SETTINGS "/cgroup");
	if (question->functions)
		print_echo(set ? question->functions : "", "> " SETTINGS "/functions");
	if (question->sample_event)
		print_echo(set ? question->sample_event : "", "> " SETTINGS "/sample_event");
}

static void print_probe_removal(void)
{
	for (int i = 0; i < NR_PROBE_EVENTS; i++) {
		g_autofree char *event = probe_event(SCRIPT_GROUP, i);

		printf(": > " SCRIPT_INSTANCE "/events/%s/trigger\n", event);
	}
	for (int i = 0; i < NR_PROBE_EVENTS; i++) {
		g_autofree char *event = probe_event(SCRIPT_GROUP, i);

		printf("echo '-:%s' >> " TRACEFS "/dynamic_events\n", event);
	}
}

void plan_print(const struct question *question, const struct target *target)
{
	struct plan *plan = plan_new(question, SCRIPT_GROUP);
	bool selected = !target_is_everything(target);
	const struct trigger *trigger;

	if (target->command)
		die_usage("--print runs no command; put it in place of the script's sleep");
	if (selected && !question_uses_module(question))
		die_usage(
			"--print takes a TARGET only for the module's events; filter with --where");
	plan_count(plan, field_sounds_signed(question->of) ? FIELD_SIGNED : FIELD_UNSIGNED,
		   selected);

	puts("mkdir " SCRIPT_INSTANCE);
	print_settings(question, target, true);
	for (guint i = 0; i < plan->definitions->len; i++)
		print_echo(plan->definitions->pdata[i], ">> " TRACEFS "/dynamic_events");
	for_each_row(trigger, plan->triggers)
		print_echo(trigger->text, ">> " SCRIPT_INSTANCE "/events/%s/%s/trigger",
			   trigger->system, trigger->event);

	printf("sleep %.9g\n", target->seconds ?: SCRIPT_SECONDS);
	printf("cat " SCRIPT_INSTANCE "/events/%s/%s/hist\n", plan->system, plan->event);
	if (question->probe)
		print_probe_removal();
	puts("rmdir " SCRIPT_INSTANCE);
	print_settings(question, target, false);
}
