// SPDX-License-Identifier: GPL-2.0
#include "capture/instance.h"
#include "hist/collect.h"

#define TRACEFS "/sys/kernel/tracing"
#define SETTINGS "/sys/module/kstall/parameters"
#define CENSUS "/sys/kernel/debug/kstall/census"
#define SCRIPT_GROUP "kstall_script"
#define SCRIPT_INSTANCE TRACEFS "/instances/" SCRIPT_GROUP
#define SCRIPT_SECONDS 10

/* Text that names a field whose value is known only when a wait ends. */
#define NAMES_LATE_FIELD \
	".*\\b(waker_\\w+|prev_\\w+|common_\\w+|cpu|CPU|retval|major|nr_reclaimed%s)\\b.*"

static bool counts_own_time(const struct question *question)
{
	return question_uses_module(question) && text_matches(question->of, "us|ns");
}

static bool counts_time(const struct question *question)
{
	return (question->probe || question_uses_module(question)) &&
	       text_matches(question->of, "ns|(.*_)?us");
}

struct plan *plan_new(const struct question *question, const char *group)
{
	struct plan *plan = arena_new(struct plan, 1);

	*plan = (struct plan){
		.question = question,
		.group = group ?: SCRIPT_GROUP,
		.is_script = !group,
		.chosen = "",
		.system = question->probe ? SYNTHETIC_SYSTEM : question->system,
		.definitions = g_ptr_array_new(),
		.triggers = g_array_new(false, false, sizeof(struct trigger)),
	};
	plan->event = question->probe ? plan->group : question->event;
	if (counts_own_time(question) && !text_matches(plan->event, "irq|.*_cut"))
		plan->cut_event = text_of("%s_cut", plan->event);
	if (question->probe)
		user_probe_define(plan);
	return plan;
}

/* What a trigger counts. Its @tests, each after " && ", end its filter: so the reader knows it. */
struct part {
	const char *event, *by, *where, *tests;
	bool exact, summed;
};

static void add_part(struct plan *plan, struct part part)
{
	const struct question *question = plan->question;
	GString *text = arena_string("hist:keys=");

	if (part.by)
		say(text, "%s,", part.by);
	g_string_append(text, question->of);
	if (!part.exact && question->width)
		say(text, ".buckets=%llu", question->width);
	else if (!part.exact)
		g_string_append(text, ".log2");
	if (counts_own_time(question) || part.summed)
		say(text, ":vals=%s", counts_own_time(question) ? "ns" : question->of);
	say(text, ":size=%llu", question->entries);

	if (part.where)
		say(text, " if (%s)%s", part.where, part.tests);
	else if (*part.tests)
		say(text, " if %s", part.tests + strlen(" && "));
	plan_trigger(plan, plan->system, part.event, text->str);
}

/* Older kernels put what is above 2^63 into the first bucket, so it gets a part of its own. */
static void add_split(struct plan *plan, struct part part, char *const *keys, unsigned int wide)
{
	const char *tests = part.tests;

	for (; *keys && !(wide & 1 && g_str_has_suffix(*keys, ".log2")); wide >>= 1)
		keys++;
	for (int above = 0; *keys && above < 2; above++) {
		part.tests = text_of(" && %.*s %s " TOP_OF_LOG2 "%s", (int)strcspn(*keys, "."),
				     *keys, above ? ">" : "<=", tests);
		add_split(plan, part, keys + 1, wide >> 1);
	}
	if (!*keys)
		add_part(plan, part);
}

void plan_count(struct plan *plan, enum field_kind kind, unsigned int wide_keys)
{
	const struct question *question = plan->question;
	const char *chosen = plan->chosen;
	bool exact = kind == FIELD_STRING || question->exact;
	struct part part = { plan->event, question->by, question->where, chosen, exact, !exact };
	g_autofree char *list = g_strconcat(question->of, ".log2,", question->by, NULL);
	g_auto(GStrv) keys = g_strsplit(list, ",", -1);
	unsigned int wide = wide_keys << 1;

	if (exact && question->width)
		die_usage("%s is not a number; leave out --linear", question->of);
	if (kind != FIELD_SIGNED || exact) {
		add_split(plan, part, keys,
			  wide | (kind == FIELD_WIDE && !exact && !question->width &&
				  !counts_time(question)));
		return;
	}
	/* The kernel's buckets know no sign, so what lies below them is counted exactly. */
	for (int below = 0; below < 2; below++) {
		static const char *const tests[2][2] = { { ">", "<=" }, { ">=", "<" } };

		part.tests = text_of("%s && %s %s 0", chosen, question->of,
				     tests[!!question->width][below]);
		part.exact = below;
		add_split(plan, part, keys, wide);
	}
}

static bool is_known_early(const struct plan *plan, const char *text)
{
	const char *more = !strcmp(plan->event, "slice") ? "|preempted" :
			   !strcmp(plan->event, "fault") ? "|addr" :
							   "";
	g_autoptr(GRegex) quoted = g_regex_new("\"[^\"]*\"|'[^']*'", 0, 0, NULL);
	g_autofree char *bare = g_regex_replace_literal(quoted, text ?: "", -1, 0, "", 0, NULL);

	return !text_matches(bare, text_of(NAMES_LATE_FIELD, more));
}

void plan_count_cut(struct plan *plan, enum cut cut, const char *test)
{
	const struct question *question = plan->question;
	const char *tests = text_of("%s && census %s", plan->chosen, test);
	struct part part = { plan->cut_event, question->by,    question->where,
			     tests,	      question->exact, true };

	if (cut == CUT_UNFINISHED && !is_known_early(plan, part.by))
		part.by = NULL;
	if (cut == CUT_UNFINISHED && !is_known_early(plan, part.where))
		part.where = NULL;
	add_part(plan, part);
}

static void print_echo(const char *text, const char *redirection)
{
	/* What echo makes of a backslash depends on the shell. */
	printf("%s %s %s\n", strchr(text, '\\') ? "printf '%s\\n'" : "echo",
	       intern_take(g_shell_quote(text)), redirection);
}

static void print_settings(const struct question *question, const struct target *target, bool set)
{
	const char *const settings[][2] = { { "pids",
					      target->pids ? target_pid_list(target) : NULL },
					    { "cgroup", target->cgroup },
					    { "functions", question->functions },
					    { "sample_event", question->sample_event } };

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (settings[i][1])
			print_echo(set ? settings[i][1] : "",
				   text_of("> " SETTINGS "/%s", settings[i][0]));
}

/* Those that were planned since the last call. */
static void print_triggers(struct plan *plan)
{
	for_each_row(const struct trigger, trigger, plan->triggers)
		print_echo(trigger->text, text_of(">> " SCRIPT_INSTANCE "/events/%s/%s/trigger",
						  trigger->system, trigger->event));
	g_array_set_size(plan->triggers, 0);
}

/* The script may run on another kernel, so it looks the field's type up there. */
static void print_counters(struct plan *plan)
{
	static const struct {
		const char *pattern;
		enum field_kind kind;
	} kinds[] = { { "*char*\\[*", FIELD_STRING },
		      { "*signed:1*", FIELD_SIGNED },
		      { "*size:8*", FIELD_WIDE },
		      { "*", FIELD_UNSIGNED } };
	const struct question *question = plan->question;
	bool looks = !question->exact && !counts_time(question);

	if (looks)
		printf("case $(grep 'field:.* %s[[;]' " SCRIPT_INSTANCE
		       "/events/%s/%s/format) in\n",
		       question->of, plan->system, plan->event);
	for (size_t i = looks ? !!question->width : ARRAY_SIZE(kinds) - 1; i < ARRAY_SIZE(kinds);
	     i++) {
		if (looks)
			printf("%s)\n", kinds[i].pattern);
		plan_count(plan, kinds[i].kind, 0);
		print_triggers(plan);
		if (looks)
			puts(";;");
	}
	if (looks)
		puts("esac");
}

void plan_print(const struct question *question, const struct target *target)
{
	struct plan *plan = plan_new(question, NULL);
	bool selected = !target_is_everything(target);

	if (target->command)
		die_usage("--print runs no command; put it in place of the script's sleep");
	if (selected && !question_uses_module(question))
		die_usage(
			"--print takes a TARGET only for the module's events; filter with --where");
	if (selected)
		plan->chosen = IS_SELECTED;

	puts("undo() {");
	for (int i = 0; question->probe && i < NR_SCRIPT_EVENTS; i++)
		printf(": > " SCRIPT_INSTANCE "/events/%s/trigger\n", probe_event(SCRIPT_GROUP, i));
	for (int i = 0; question->probe && i < NR_SCRIPT_EVENTS; i++)
		printf("echo '-:%s' >> " TRACEFS "/dynamic_events\n", probe_event(SCRIPT_GROUP, i));
	puts("rmdir " SCRIPT_INSTANCE);
	print_settings(question, target, false);
	puts("}\ntrap 'undo; exit 1' HUP INT TERM\nmkdir " SCRIPT_INSTANCE);

	print_settings(question, target, true);
	for_each_entry(const char, text, plan->definitions)
		print_echo(text, ">> " TRACEFS "/dynamic_events");
	if (question->probe)
		user_probe_pair(plan);
	if (plan->cut_event)
		plan_count_cut(plan, CUT_BEGAN_BEFORE, "== 0");
	print_triggers(plan);
	print_counters(plan);

	printf("sleep %.9g\n", target->seconds ?: SCRIPT_SECONDS);
	if (plan->cut_event) {
		plan_count_cut(plan, CUT_UNFINISHED, "> 0");
		print_triggers(plan);
		puts("cat " CENSUS " > /dev/null || echo 'unfinished waits need debugfs' >&2");
	}
	printf("cat " SCRIPT_INSTANCE "/events/%s/%s/hist\n", plan->system, plan->event);
	if (plan->cut_event)
		printf("cat " SCRIPT_INSTANCE "/events/%s/%s/hist\n", plan->system,
		       plan->cut_event);
	puts("trap - HUP INT TERM\nundo");
}
