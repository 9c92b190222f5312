// SPDX-License-Identifier: GPL-2.0
#include "capture/instance.h"
#include "hist/collect.h"
#include "hist/program.h"
#include "util/worker.h"

/* The kernel never frees an entry, and takes one for each thread and depth of call. */
#define MIN_PAIRS 8192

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
	char *path;
	GArray *begins;
	GArray *ends;
	bool is_function;
};

static bool check_locations(const GArray *locations, const char *path, const char *name,
			    bool marker, GError **error)
{
	if (locations->len > MAX_LOCATIONS)
		return fail(error, "%s has '%s' in over %d places; name one", path, name,
			    MAX_LOCATIONS);
	if (locations->len)
		return true;
	if (marker)
		return fail(error, "%s has no USDT probe '%s'; 'readelf -n' lists them", path,
			    name);
	return fail(error, "%s has no function '%s'; 'nm' or 'nm -D' lists them, with a T", path,
		    name);
}

struct lookup {
	const char *path;
	char **names; /* a function, or two USDT probes */
	int fd;
};

/* A job. Its reply is the locations that begin, an empty one, and those that end. */
static void find_locations(void *data, const GString *request, GString *reply)
{
	const struct lookup *lookup = data;
	struct binary binary = binary_open(lookup->path, lookup->fd);
	char **names = lookup->names;
	GArray *begins = (names[1] ? binary_markers : binary_functions)(&binary, names[0]);
	GArray *ends = names[1] ? binary_markers(&binary, names[1]) :
				  binary_returns(&binary, begins);

	if (!names[1] && begins->len && binary_is_go(&binary))
		die("%s is in Go, whose calls move between threads; use a USDT pair", lookup->path);
	g_array_append_vals(begins, &(struct location){}, 1);
	g_array_append_vals(begins, ends->data, ends->len);
	g_string_append_len(reply, begins->data, (gssize)(begins->len * sizeof(struct location)));
	g_array_unref(begins);
	g_array_unref(ends);
	elf_end(binary.elf);
}

struct user_probe *user_probe_find(const char *path, const char *spec, GError **error)
{
	g_autoptr(GArray) begins = g_array_new(false, false, sizeof(struct location));
	g_autoptr(GArray) ends = g_array_new(false, false, sizeof(struct location));
	g_autofree char *whole = g_canonicalize_filename(path, NULL);
	g_auto(GStrv) names = g_strsplit(spec, ",", 2);
	g_autoptr(GString) reply = NULL;
	GArray *locations = begins;
	struct stat info;
	struct lookup lookup = { path, names, foreign_open("", path, 0, &info) };

	if (lookup.fd < 0)
		die("cannot open %s: %s; name a program or a library by its path", path,
		    foreign_error());
	reply = worker_run_or_die(path, lookup.fd, find_locations, &lookup);
	close(lookup.fd);
	for (size_t at = 0; at + sizeof(struct location) <= reply->len;
	     at += sizeof(struct location)) {
		if (((struct location *)(reply->str + at))->offset)
			g_array_append_vals(locations, reply->str + at, 1);
		else
			locations = ends;
	}

	if (!text_matches(whole, "[A-Za-z0-9_./+@=~-]+"))
		die("the kernel can't take the path '%s'; use a symlink with a plain name", whole);
	if (!check_locations(begins, whole, names[0], names[1], error) ||
	    (names[1] && !check_locations(ends, whole, names[1], true, error)))
		return NULL;
	return g_memdup2(&(struct user_probe){ g_steal_pointer(&whole), g_steal_pointer(&begins),
					       g_steal_pointer(&ends), !names[1] },
			 sizeof(struct user_probe));
}

struct user_probe *user_probe_parse(const char *text)
{
	g_auto(GStrv) parts = g_strsplit(text, ":", 2);
	struct user_probe *probe;
	GError *error = NULL;

	if (!*parts[0] || !*parts[1])
		die_usage("bad function '%s'; give PATH:SYMBOL or PATH:BEGIN,END", text);
	probe = user_probe_find(parts[0], parts[1], &error);
	if (error)
		die("%s", error->message);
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
static char *fetches(const char *values, bool from_record)
{
	g_auto(GStrv) words = g_strsplit(values, " ", -1);
	GString *text = g_string_new(NULL);

	for (int i = 0; words[i]; i++) {
		if (from_record)
			say(text, " %.*s=+%d($arg3)", (int)strcspn(words[i], "="), words[i],
			    FIRST_VALUE_OFFSET + 8 * i);
		else
			say(text, " %s", words[i]);
		g_string_append(text, g_str_has_prefix(words[i], "result") ? ":s64" : ":u64");
	}
	return g_string_free(text, false);
}

/*
 * Triggers don't fire for a uprobe that perf has enabled. So in a run they hang on a kprobe on the
 * function to which perf hands each record. With @pops, a record also has what a return took
 * off the stack.
 */
static void define(struct plan *plan, const char *event, const GArray *locations,
		   const char *values, bool pops)
{
	const struct location *location;

	for_each_row(location, locations) {
		g_autofree char *all =
			pops ? g_strdup_printf("%s popped=\\%d", values,
					       location->in_caller ? POPPED_BY_RETURN : 0) :
			       g_strdup(values);
		g_autofree char *fetch = fetches(all, false), *relay = fetches(all, true);
		char semaphore[24] = "";

		if (location->semaphore)
			g_snprintf(semaphore, sizeof(semaphore), "(%#llx)", location->semaphore);
		plan_define(plan, "p:%s/%s%s %s:%#llx%s%s thread=$comm", plan->group,
			    plan->is_script ? "" : PROBE_RELAYED, event,
			    plan->question->probe->path, location->offset, semaphore, fetch);
		if (!plan->is_script && !location_nr)
			plan_define(plan, "p:%s/%s perf_tp_event id=$arg1:u16%s thread=$comm",
				    plan->group, event, relay);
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
	g_autofree char *name = g_strconcat(PROBE_RELAYED, event, NULL);
	char *text = tracefs_event_file_read(NULL, plan->group, name, "id", NULL);
	u64 id;

	if (!text)
		die("the probe %s has no id; use a kernel with CONFIG_PERF_EVENTS", name);
	id = g_ascii_strtoull(text, NULL, 10);
	free(text);
	return id;
}

static G_GNUC_PRINTF(4, 5) void add_trigger(struct plan *plan, const char *event, const char *test,
					    const char *format, ...)
{
	g_autofree char *body = NULL, *filter = NULL;
	va_list args;

	va_start(args, format);
	body = g_strdup_vprintf(format, args);
	va_end(args);
	if (plan->is_script)
		filter = g_strconcat(test ? " if " : "", test, NULL);
	else
		filter = g_strdup_printf(" if id == %llu%s%s", relayed_id(plan, event),
					 test ? " && " : "", test ?: "");
	plan_trigger(plan, plan->group, event, "hist:size=%llu:clock=mono:keys=common_pid%s%s",
		     MAX(plan->question->entries, MIN_PAIRS), body, filter);
}

#define TOOK(name) ":" name "=common_timestamp.usecs-$since"
#define FIRE(name) ":onmatch(%s." PROBE_BEGIN ").trace(%s,thread,common_pid,$" name
#define SAVED ",$a0,$a1,$a2,$a3,$a4,$a5)"

void user_probe_pair(struct plan *plan)
{
	const char *group = plan->group;

	if (!times_calls(plan)) {
		add_trigger(plan, PROBE_BEGIN, NULL, ":since=common_timestamp.usecs");
		add_trigger(plan, PROBE_END, NULL, TOOK("took") FIRE("took") ")", group, group);
		return;
	}
	add_trigger(plan, PROBE_BEGIN, NULL,
		    ",frame:since=common_timestamp.usecs,a0=r0,a1=r1,a2=r2,a3=r3,a4=r4,a5=r5");
	add_trigger(plan, PROBE_END, "!" IS_SMALL_ERROR,
		    ",frame-popped" TOOK("took") FIRE("took") ",result" SAVED, group, group);
	add_trigger(plan, PROBE_END, IS_SMALL_ERROR,
		    ",frame-popped" TOOK("spent") ",error=result-4294967296" FIRE(
			    "spent") ",$error" SAVED,
		    group, group);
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
