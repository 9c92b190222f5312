// SPDX-License-Identifier: GPL-2.0
#include "capture/instance.h"
#include "hist/collect.h"
#include "hist/program.h"

/* Where the fetched values lie in a uprobe's record. */
#define FIRST_VALUE_OFFSET 16

#ifdef __aarch64__
#define ARGUMENTS "r0=%x0 r1=%x1 r2=%x2 r3=%x3 r4=%x4 r5=%x5"
#define RESULT "%x0"
#define POPPED_BY_RETURN 0
#else
#define ARGUMENTS "r0=%di r1=%si r2=%dx r3=%cx r4=%r8 r5=%r9"
#define RESULT "%ax"
#define POPPED_BY_RETURN 8
#endif

/* An int fills half the register, so this is how the numbers from -4095 to -1 look. */
#define IS_SMALL_ERROR "(result >= 4294963201 && result <= 4294967295)"

/*
 * A function ends at plain probes, since a return probe would replace its return address, and so
 * abort a program whose exception passes through it.
 */
struct user_probe {
	const char *path;
	GArray *begins, *ends;
	bool is_function;
};

static bool check_locations(const GArray *locations, const char *name, bool marker, bool required)
{
	if (required && locations->len > MAX_LOCATIONS)
		refuse("it has '%s' in over %d places; name one", name, MAX_LOCATIONS);
	if (required && !locations->len && strstr(name, "::"))
		refuse("it has no function '%s'; give the mangled name, as 'nm' prints it", name);
	if (required && !locations->len && marker)
		refuse("it has no USDT probe '%s'; 'readelf -n' lists them", name);
	if (required && !locations->len)
		refuse("it has no function '%s'; 'nm' or 'nm -D' lists them, with a T", name);
	return locations->len && locations->len <= MAX_LOCATIONS;
}

struct lookup {
	struct elf_file *file;
	char **names; /* a function, or two USDT probes */
};

/* A job. Its reply is the locations that begin, an empty one, and those that end. */
static void find_locations(void *data, const GString *request, GString *reply)
{
	struct elf_file *file = ((struct lookup *)data)->file;
	char **names = ((struct lookup *)data)->names;
	GArray *begins, *ends;

	if (!elf_file_parse(file) || file->header.e_machine != NATIVE_MACHINE ||
	    file->header.e_ident[EI_CLASS] != ELFCLASS64)
		die("%s is not 64-bit ELF for this machine; name a program or a library",
		    file->path);
	begins = (names[1] ? binary_markers : binary_functions)(file, names[0]);
	ends = names[1] ? binary_markers(file, names[1]) : binary_returns(file, begins);
	if (!names[1] && begins->len && elf_section_named(file->elf, ".go.buildinfo"))
		die("%s is in Go, whose calls move between threads; use a USDT pair", file->path);
	add_row(begins, struct location);
	g_array_append_vals(begins, ends->data, ends->len);
	g_string_append_len(reply, begins->data, (gssize)(begins->len * sizeof(struct location)));
}

struct user_probe *user_probe_find(const char *path, const char *spec, bool required)
{
	struct elf_file *file = elf_file_open("", path, "name a program or a library by its path");
	struct user_probe *probe = arena_new(struct user_probe, 1);
	g_auto(GStrv) names = g_strsplit(spec, ",", 2);
	g_autoptr(GString) reply =
		worker_run_or_die(path, file->fd, find_locations, &(struct lookup){ file, names });
	const struct location *found = (void *)reply->str;
	GArray *locations = arena_array(sizeof(*found));

	close(file->fd);
	*probe = (struct user_probe){ file->path, locations, arena_array(sizeof(*found)),
				      !names[1] };
	for (size_t i = 0; i < reply->len / sizeof(*found); i++) {
		if (found[i].offset)
			g_array_append_val(locations, found[i]);
		else
			locations = probe->ends;
	}
	if (!text_matches(file->path, "[A-Za-z0-9_./+@=~-]+"))
		die("the kernel can't take the path '%s'; use a symlink with a plain name",
		    file->path);
	input_is(file->path);
	if (!check_locations(probe->begins, names[0], names[1], required) ||
	    (names[1] && !check_locations(probe->ends, names[1], true, required)))
		return NULL;
	return probe;
}

static bool times_intervals(const struct plan *plan)
{
	return !strcmp(plan->question->of, "interval_us");
}

static bool times_calls(const struct plan *plan)
{
	return plan->question->probe->is_function && !times_intervals(plan);
}

/* Each of @values is NAME=SOURCE. */
static const char *fetches(const char *values, bool from_record)
{
	g_auto(GStrv) words = g_strsplit(values, " ", -1);
	GString *text = arena_string("");

	for (int i = 0; words[i]; i++) {
		if (from_record)
			say(text, " %.*s=+%d($arg3)", (int)strcspn(words[i], "="), words[i],
			    FIRST_VALUE_OFFSET + 8 * i);
		else
			say(text, " %s", words[i]);
		g_string_append(text, g_str_has_prefix(words[i], "result") ? ":s64" : ":u64");
	}
	return text->str;
}

/*
 * Triggers don't fire for a uprobe that perf has enabled. So in a run they hang on a kprobe on the
 * function to which perf hands each record. With @pops, a record also has what a return took
 * off the stack.
 */
static void define(struct plan *plan, const char *event, const GArray *locations,
		   const char *values, bool pops)
{
	for_each_row(const struct location, location, locations) {
		int popped = location->in_caller ? POPPED_BY_RETURN : 0;
		const char *all = pops ? text_of("%s popped=\\%d", values, popped) : values;

		plan_define(plan, "p:%s/%s%s %s:%#llx%s%s thread=$comm", plan->group,
			    plan->is_script ? "" : PROBE_RELAYED, event,
			    plan->question->probe->path, location->offset,
			    location->semaphore ? text_of("(%#llx)", location->semaphore) : "",
			    fetches(all, false));
		if (!plan->is_script && !location_nr)
			plan_define(plan, "p:%s/%s perf_tp_event id=$arg1:u16%s thread=$comm",
				    plan->group, event, fetches(all, true));
	}
}

void user_probe_define(struct plan *plan)
{
	const struct user_probe *probe = plan->question->probe;
	const GArray *ends = times_intervals(plan) ? probe->begins : probe->ends;
	bool calls = times_calls(plan);

	if (!ends->len)
		die("found no place in %s where the function returns; time its caller, or what it calls",
		    probe->path);
	/* A script can't choose which of two probes in one place fires first. */
	if (calls && plan->is_script &&
	    g_array_index(ends, struct location, 0).offset ==
		    g_array_index(probe->begins, struct location, 0).offset)
		die("the function returns at once; count it with --of interval");
	if (ends->len > MAX_RETURNS)
		die("the function returns in over %d places; name one with fewer", MAX_RETURNS);
	/* The stack pointer tells the calls of a recursion apart. */
	define(plan, PROBE_BEGIN, probe->begins, calls ? "frame=$stack " ARGUMENTS : "", false);
	define(plan, PROBE_END, ends, calls ? "frame=$stack result=" RESULT : "", calls);
	plan_define(
		plan, "s:%s char comm[]; int pid; u64 %s%s", plan->group,
		times_intervals(plan) ? "interval_us" : "us",
		calls ? "; s64 retval; u64 arg0; u64 arg1; u64 arg2; u64 arg3; u64 arg4; u64 arg5" :
			"");
}

/* Of the uprobe that the kprobe @event relays. */
static u64 relayed_id(const struct plan *plan, const char *event)
{
	const char *name = text_of(PROBE_RELAYED "%s", event);
	g_autofree char *text = tracefs_event_file_read(NULL, plan->group, name, "id", NULL);

	if (!text)
		die("the probe %s has no id; use a kernel with CONFIG_PERF_EVENTS", name);
	return g_ascii_strtoull(text, NULL, 10);
}

static void add_trigger(struct plan *plan, const char *event, const char *test, const char *body)
{
	if (!plan->is_script)
		test = text_of("id == %llu%s%s", relayed_id(plan, event), *test ? " && " : "",
			       test);
	plan_trigger(plan, plan->group, event,
		     text_of("hist:size=%llu:clock=mono:keys=common_pid%s%s%s",
			     MAX(plan->question->entries, MIN_PAIRS), body, *test ? " if " : "",
			     test));
}

#define TOOK(name) ":" name "=common_timestamp.usecs-$since"
#define SAVED ",$a0,$a1,$a2,$a3,$a4,$a5)"

void user_probe_pair(struct plan *plan)
{
	const char *fire = text_of(":onmatch(%s." PROBE_BEGIN ").trace(%s,thread,common_pid",
				   plan->group, plan->group);

	if (!times_calls(plan)) {
		add_trigger(plan, PROBE_BEGIN, "", ":since=common_timestamp.usecs");
		add_trigger(plan, PROBE_END, "", text_of(TOOK("took") "%s,$took)", fire));
		return;
	}
	add_trigger(plan, PROBE_BEGIN, "",
		    ",frame:since=common_timestamp.usecs,a0=r0,a1=r1,a2=r2,a3=r3,a4=r4,a5=r5");
	add_trigger(plan, PROBE_END, "!" IS_SMALL_ERROR,
		    text_of(",frame-popped" TOOK("took") "%s,$took,result" SAVED, fire));
	add_trigger(plan, PROBE_END, IS_SMALL_ERROR,
		    text_of(",frame-popped" TOOK(
				    "spent") ",error=result-4294967296%s,$spent,$error" SAVED,
			    fire));
}

void user_probe_attach(const struct plan *plan, const struct run *run)
{
	u64 begin = relayed_id(plan, PROBE_BEGIN), end = relayed_id(plan, PROBE_END);

	/*
	 * No call may begin whose end would be missed. But of two probes in one place the later fires
	 * first, and an interval's end has to see the last call's time.
	 */
	if (times_intervals(plan))
		attach_probes(begin, end, run, plan->question->with_children);
	else
		attach_probes(end, begin, run, plan->question->with_children);
}
