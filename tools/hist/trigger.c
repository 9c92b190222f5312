// SPDX-License-Identifier: GPL-2.0
#include <sys/prctl.h>

#include "capture/instance.h"
#include "hist/collect.h"

/* Hist triggers know it, but no format lists it. */
#define CPU_FIELD "common_cpu"
#define PART_HEADING "# event histogram"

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
			say(list, "%s, ", field->name);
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
	if (field->flags & TEP_FIELD_IS_SIGNED)
		return FIELD_SIGNED;
	return field->size == sizeof(u64) ? FIELD_WIDE : FIELD_UNSIGNED;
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

static enum field_kind check_fields(const struct plan *plan, unsigned int *wide_keys)
{
	g_auto(GStrv) keys = g_strsplit(plan->question->by ?: "", ",", -1);
	struct tep_handle *tep = tep_alloc();
	struct tep_event *event = read_format(tep, plan);
	enum field_kind kind = kind_of(event, plan->question->of);

	for (int i = 0; keys[i]; i++)
		*wide_keys |= (kind_of(event, keys[i]) == FIELD_WIDE) << i;
	if (plan->question->where && instance_get())
		check_filter(plan, event);
	tep_free(tep);
	return kind;
}

static void define_events(const struct plan *plan)
{
	for_each_entry(const char, text, plan->definitions)
		if (tracefs_instance_file_append(NULL, "dynamic_events", text) < 0)
			die("the kernel refused '%s': %s; it needs CONFIG_UPROBE_EVENTS, CONFIG_KPROBE_EVENTS and CONFIG_SYNTH_EVENTS",
			    text, strerror(errno));
}

/* The module would probe the first of several functions with one name, and can't tell. */
static void check_functions(const struct plan *plan)
{
	g_auto(GStrv) names = g_strsplit(plan->question->functions ?: "", ",", -1);

	for (char **name = names; *name; name++) {
		const char *probe = text_of("p:%s/" PROBE_BEGIN " %s", plan->group, *name);
		g_autofree char *reason = NULL;

		if (tracefs_instance_file_append(NULL, "dynamic_events", probe) >= 0)
			tracefs_instance_file_append(NULL, "dynamic_events",
						     text_of("-:%s/" PROBE_BEGIN, plan->group));
		else
			reason = tracefs_error_last(NULL);
		if (reason && strstr(reason, probe) && strstr(reason, "not unique"))
			die("the kernel has several functions named %s; time a caller of the one that you mean",
			    *name);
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
	g_autofree struct status *status = question_uses_module(question) ? module_status() : NULL;

	if (status && !strcmp(question->event, "func"))
		return status_get_u64(status, "lost_returns");
	if (status && !strcmp(question->event, "block_io"))
		return status_get_u64(status, "lost_requests");
	if (status && !strcmp(question->event, "sample"))
		return status_get_u64(status, "lost_throttles") +
		       status_get_u64(status, "idle_throttles");
	return 0;
}

/*
 * With no memory for an instance, as in a swap storm, the triggers go beside other people's at the
 * top level. What would change its pid filter or its clock can't be done there.
 */
static void check_top_level(const struct question *question, bool filtered)
{
	static const char *const filters[] = { "set_event_pid", "set_event_notrace_pid" };

	if (question->probe || (filtered && !question_uses_module(question)))
		die("the kernel has no memory for a tracefs instance, which %s; free some",
		    question->probe ? "user probes need" : "a TARGET needs on this event");
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		g_autofree char *pids = tracefs_instance_file_read(NULL, filters[i], NULL);

		if (pids && *pids)
			die("the kernel has no memory for a tracefs instance, and the top level filters by pid; clear its %s",
			    filters[i]);
	}
}

static void name_triggers(const struct plan *plan)
{
	for_each_row(struct trigger, trigger, plan->triggers) {
		trigger->text = text_of("hist:name=%s_%u%s", plan->group, trigger_nr,
					trigger->text + strlen("hist"));
		instance_adopt(trigger->system, trigger->event, trigger->text);
	}
}

/* A command's first sleep, under the tool's name, is its wait for the run to start. */
static const char *choose_target(const struct question *question, const struct run *run)
{
	char name[16] = "";

	prctl(PR_GET_NAME, name);
	if (!run->child || strcmp(question->event, "offcpu") != 0 ||
	    !text_matches(name, "[\\w.-]+"))
		return IS_SELECTED;
	return g_strdup_printf(" && !(pid == %d && comm == \"%s\")" IS_SELECTED, run->child, name);
}

/* Nothing that a command does began before the run. */
static void plan_cuts(struct collector *collector, const struct run *run)
{
	char test[32] = "== ";

	collector->census = module_open("census");
	if (read(collector->census, test + 3, sizeof(test) - 4) <= 0)
		die("cannot read the module's census: %s; " MISMATCH_FIX, strerror(errno));
	plan_count_cut(collector->plan, CUT_UNFINISHED, g_strchomp(test));
	if (!run->child)
		plan_count_cut(collector->plan, CUT_BEGAN_BEFORE, "== 0");
}

struct collector collector_start(const struct question *question, const struct run *run)
{
	bool filtered = !target_is_everything(run->target);
	bool selected = filtered && question_uses_module(question);
	struct collector collector = {};
	unsigned int wide_keys = 0;

	if (!instance_create())
		check_top_level(question, filtered);
	collector.plan = plan_new(question, instance_group());
	if (selected)
		collector.plan->chosen = choose_target(question, run);
	check_functions(collector.plan);
	define_events(collector.plan);
	collector.kind = check_fields(collector.plan, &wide_keys);
	if (question->probe)
		user_probe_pair(collector.plan);
	if (collector.plan->cut_event)
		plan_cuts(&collector, run);
	plan_count(collector.plan, collector.kind, wide_keys);
	if (!instance_get())
		name_triggers(collector.plan);
	instance_guard();

	if (selected)
		target_select(run);
	else if (filtered && !question->probe)
		pidfilter_set(run, question->with_children);
	if (question->functions)
		module_set("functions", question->functions, "check the name");
	if (question->sample_event)
		module_set("sample_event", question->sample_event, "see 'kstall doctor'");

	for_each_row(const struct trigger, trigger, collector.plan->triggers)
		set_trigger(collector.plan, trigger);
	if (question->probe)
		user_probe_attach(collector.plan, run);
	collector.missed_before = missed_in_all(question);
	return collector;
}

/* Appends the parts of a hist file that are this run's. */
static void read_hist(GString *own, const struct plan *plan, const char *system, const char *event)
{
	g_autofree char *text =
		tracefs_event_file_read(instance_get(), system, event, "hist", NULL);
	g_auto(GStrv) parts = NULL;

	if (!text)
		die("cannot read the histogram of %s:%s: %s; run 'kstall doctor'", system, event,
		    strerror(errno));
	parts = g_strsplit(text, "\n" PART_HEADING "\n", -1);
	for (char **part = parts; *part; part++)
		if (instance_get() || strstr(*part, plan->group))
			g_string_append(own, *part);
}

/* One of the totals of the triggers that pair user probes. */
static u64 total_of(const struct plan *plan, const char *event, const char *label)
{
	g_autoptr(GString) text = g_string_new(NULL);
	u64 total = 0;

	read_hist(text, plan, plan->group, event);
	for (const char *at = text->str; (at = strstr(at, label)); at++)
		total += g_ascii_strtoull(at + strlen(label), NULL, 10);
	return total;
}

struct histogram *collector_read(const struct collector *collector)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const struct plan *plan = collector->plan;
	struct histogram *histogram;
	char end;

	/* In this order, a wait that ends meanwhile is not missed. */
	if (plan->cut_event && read(collector->census, &end, 1))
		die("cannot find the unfinished waits: %s; run 'kstall doctor'", strerror(errno));
	read_hist(text, plan, plan->system, plan->event);
	if (plan->cut_event)
		read_hist(text, plan, plan->system, plan->cut_event);
	input_is("the kernel's histogram is not as expected");
	histogram = histogram_parse(text->str, plan->question->of, collector->kind);
	histogram->missed = missed_in_all(plan->question) - collector->missed_before;
	/* The calls that found no room to wait for their end. */
	if (plan->question->probe)
		histogram->dropped += total_of(plan, PROBE_BEGIN, "Dropped:");
	return histogram;
}

u64 collector_stop(const struct collector *collector)
{
	const struct plan *plan = collector->plan;
	u64 begun, ended;

	detach_probes();
	if (!plan->question->probe || !strcmp(plan->question->of, "interval_us"))
		return 0;
	begun = total_of(plan, PROBE_BEGIN, "Hits:");
	ended = total_of(plan, PROBE_END, "Hits:");
	return begun - MIN(begun, ended);
}

/* The kernel never frees the entry of a thread that has gone. */
u64 collector_make_room(const struct collector *collector)
{
	const struct plan *plan = collector->plan;
	u64 dropped;

	if (total_of(plan, PROBE_BEGIN, "Entries:") < MIN_PAIRS / 2)
		return 0;
	dropped = total_of(plan, PROBE_BEGIN, "Dropped:");
	/* It refuses to clear a table that has variables. */
	tracefs_event_file_clear(instance_get(), plan->group, PROBE_END, "trigger");
	tracefs_event_file_clear(instance_get(), plan->group, PROBE_BEGIN, "trigger");
	for_each_row(const struct trigger, trigger, plan->triggers)
		if (trigger->system == plan->group)
			set_trigger(plan, trigger);
	return dropped;
}
