// SPDX-License-Identifier: GPL-2.0
#include "capture/uprobes.h"

#include <string.h>

#include "capture/binary.h"
#include "capture/instance.h"
#include "util/message.h"
#include "util/text.h"

/* The kernel never frees an entry, and takes one for each thread and depth of call. */
#define MIN_PAIRS 8192

#ifdef __aarch64__
#define ARGUMENTS "r0=%x0:u64 r1=%x1:u64 r2=%x2:u64 r3=%x3:u64 r4=%x4:u64 r5=%x5:u64"
#define FRAME_AFTER_RETURN "frame"
#else
#define ARGUMENTS "r0=%di:u64 r1=%si:u64 r2=%dx:u64 r3=%cx:u64 r4=%r8:u64 r5=%r9:u64"
#define FRAME_AFTER_RETURN "frame-8"
#endif

struct user_probe {
	char *path;
	GArray *begins;
	GArray *ends; /* NULL for a function, which ends where it returns */
};

/* How the two ends are fetched and matched, and what the event gets beyond thread and time. */
struct pairing {
	char end_type;
	const char *begin_fetch, *begin_keys, *saved;
	const char *end_fetch, *end_keys;
	const char *fields, *values;
};

/* The stack pointer tells the calls of a recursion apart. */
static const struct pairing calls = {
	.end_type = 'r',
	.begin_fetch = " frame=$stack:u64 " ARGUMENTS,
	.begin_keys = ",frame",
	.saved = ",a0=r0,a1=r1,a2=r2,a3=r3,a4=r4,a5=r5",
	.end_fetch = " thread=$comm frame=$stack:u64 result=$retval:s64",
	.end_keys = "," FRAME_AFTER_RETURN,
	.fields = "; s64 retval; u64 arg0; u64 arg1; u64 arg2; u64 arg3; u64 arg4; u64 arg5",
	.values = ",result,$a0,$a1,$a2,$a3,$a4,$a5",
};

static const struct pairing points = { 'p', "", "", "", " thread=$comm", "", "", "" };

static bool check_sites(const GArray *sites, const char *path, const char *name, bool marker,
			GError **error)
{
	if (sites->len > MAX_SITES)
		return fail(error, "%s has '%s' in over %d places; name one", path, name,
			    MAX_SITES);
	if (sites->len)
		return true;
	if (marker)
		return fail(error, "%s has no USDT probe '%s'; 'readelf -n' lists them", path,
			    name);
	return fail(error, "%s has no function '%s'; 'nm' or 'nm -D' lists them, with a T", path,
		    name);
}

static bool find_sites(struct user_probe *probe, const struct binary *binary, const char *spec,
		       GError **error)
{
	g_auto(GStrv) names = g_strsplit(spec, ",", 2);

	if (names[1]) {
		probe->begins = binary_markers(binary, names[0]);
		probe->ends = binary_markers(binary, names[1]);
		return check_sites(probe->begins, probe->path, names[0], true, error) &&
		       check_sites(probe->ends, probe->path, names[1], true, error);
	}
	probe->begins = binary_functions(binary, spec);
	if (binary_is_go(binary))
		return fail(error, "%s is in Go, which return probes crash; use a USDT pair",
			    probe->path);
	return check_sites(probe->begins, probe->path, spec, false, error);
}

struct user_probe *user_probe_find(const char *path, const char *spec, GError **error)
{
	struct user_probe probe = { .path = g_canonicalize_filename(path, NULL) };
	struct binary *binary = binary_open(path);
	bool found = find_sites(&probe, binary, spec, error);

	binary_close(binary);
	if (!text_matches(probe.path, "[A-Za-z0-9_./+@=~-]+"))
		die("the kernel can't take the path '%s'; use a symlink with a plain name",
		    probe.path);
	if (found)
		return g_memdup2(&probe, sizeof(probe));
	g_array_unref(probe.begins);
	g_clear_pointer(&probe.ends, g_array_unref);
	g_free(probe.path);
	return NULL;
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

static void define(struct plan *plan, char type, const char *event, const char *path,
		   const GArray *sites, const char *fetch)
{
	const struct site *site;

	for_each_row(site, sites) {
		char semaphore[24] = "";

		if (site->semaphore)
			g_snprintf(semaphore, sizeof(semaphore), "(%#llx)", site->semaphore);
		plan_define(plan, "%c:%s/%s %s:%#llx%s%s", type, plan->group, event, path,
			    site->offset, semaphore, fetch);
	}
}

void user_probe_plan(const struct user_probe *probe, struct plan *plan, bool intervals)
{
	const struct pairing *pairing = intervals || probe->ends ? &points : &calls;
	const GArray *ends = probe->ends && !intervals ? probe->ends : probe->begins;
	u64 size = MAX(plan->question->entries, MIN_PAIRS);
	const char *group = plan->group;

	define(plan, 'p', PROBE_BEGIN, probe->path, probe->begins, pairing->begin_fetch);
	define(plan, pairing->end_type, PROBE_END, probe->path, ends, pairing->end_fetch);
	plan_define(plan, "s:%s char comm[]; int pid; u64 %s%s", group,
		    intervals ? "interval_us" : "us", pairing->fields);

	/* Of two probes in one place the later fires first, and so sees the last call's time. */
	plan_trigger(plan, group, PROBE_BEGIN,
		     "hist:keys=common_pid%s:since=common_timestamp.usecs%s:size=%llu:clock=mono",
		     pairing->begin_keys, pairing->saved, size);
	plan_trigger(
		plan, group, PROBE_END,
		"hist:keys=common_pid%s:took=common_timestamp.usecs-$since:size=%llu:clock=mono:onmatch(%s." PROBE_BEGIN
		").trace(%s,thread,common_pid,$took%s)",
		pairing->end_keys, size, group, group, pairing->values);
}
