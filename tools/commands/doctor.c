// SPDX-License-Identifier: GPL-2.0
/* kstall doctor: says what this kernel can show, and how to get the rest. */
#include <kstall/snapshot.h>
#include <sys/utsname.h>

#include "analysis/why.h"
#include "capture/instance.h"
#include "util/json.h"

#define OLDEST_KERNEL "6.1"
#define SAMPLING_US 20000

enum verdict {
	OK,
	LIMITED, /* recording works, but something else does not */
	FAILED,
};

/* NULL while the checks go to JSON. */
static struct table *table;
static bool has_failed;

/* Returns whether all is well, in which case @fix is not shown. */
static bool add(const char *name, enum verdict verdict, const char *finding, const char *fix)
{
	static const char *const verdicts[] = { "ok", "limited", "failed" };

	if (verdict == OK)
		fix = NULL;
	if (table)
		table_add(table, "%s\t%s\t%s%s%s", verdicts[verdict], name, cleaned(finding),
			  fix ? "; " : "", fix ?: "");
	else
		json_item(NULL, KEY("name", name), KEY("verdict", verdicts[verdict]),
			  KEY("finding", cleaned(finding)), KEY("fix", fix));
	has_failed |= verdict == FAILED;
	return verdict == OK;
}

static void check_kernel(void)
{
	struct utsname system;
	bool supported;

	uname(&system);
	supported = strverscmp(system.release, OLDEST_KERNEL) >= 0 &&
		    text_matches(system.machine, "x86_64|aarch64");
	add("kernel", supported ? OK : FAILED, text_of("%s %s", system.release, system.machine),
	    "use Linux " OLDEST_KERNEL " or later on x86-64 or arm64");
}

static bool check_module(void)
{
	if (module_is_loaded())
		return add("module", OK, "loaded", NULL);
	if (loader_finds())
		return add("module", LIMITED, "installed, but not loaded",
			   "run 'modprobe kstall' to check the rest; 'kstall why' loads it itself");
	return add("module", FAILED, "neither loaded nor installed",
		   "build it with 'make module', then run 'insmod module/kstall.ko'");
}

/* Returns whether the module's tables can be reached. */
static bool check_mounts(void)
{
	const char *debugfs = tracefs_debug_dir(), *tracefs = tracefs_tracing_dir();
	bool has_hist = tracefs && tracefs_event_file_exists(NULL, "sched", "sched_switch", "hist");

	add("debugfs", debugfs ? OK : FAILED, debugfs ?: "cannot be mounted",
	    "use a kernel with CONFIG_DEBUG_FS, and boot it without debugfs=off");
	if (add("tracefs", tracefs ? OK : LIMITED, tracefs ?: "cannot be mounted",
		"for events and histograms, use a kernel with CONFIG_FTRACE"))
		add("hist_triggers", has_hist ? OK : LIMITED,
		    has_hist ? "available" : "not available",
		    "for histograms, use a kernel with CONFIG_HIST_TRIGGERS");
	return debugfs;
}

/* Only samples show how they arrive. The event takes some, and leaves the window alone. */
static struct status *status_while_sampling(void)
{
	struct status *status;

	if (!tracefs_event_file_exists(NULL, "kstall", "sample", "enable") || !instance_create())
		return module_status();
	tracefs_event_enable(instance_get(), "kstall", "sample");
	/* An idle CPU counts no cycles. */
	for (gint64 end = g_get_monotonic_time() + SAMPLING_US; g_get_monotonic_time() < end;)
		;
	status = module_status();
	instance_remove();
	return status;
}

static void check_status(const struct status *status)
{
	const char *version = status_get(status, "version") ?: "unknown";
	const char *sampler = status_get(status, "sampler") ?: "off";
	const char *events = status_get(status, "sampled_events");
	bool busy = !g_strcmp0(status_get(status, "window"), "open");

	add("version", strcmp(version, KST_VERSION) ? FAILED : OK, version,
	    "the tool is " KST_VERSION ": " MISMATCH_FIX);
	add("unwinder", OK, status_get(status, "kernel_unwinder") ?: "unknown", NULL);
	if (!events)
		add("sampler", LIMITED, "could not be tried",
		    "see last_error in the module's status");
	else if (!strcmp(sampler, "waiting"))
		add("sampler", LIMITED, "no sample arrived",
		    "write cpu-clock to the module's sample_event");
	else
		add("sampler", OK, text_of("%s, by %s", events, sampler), NULL);
	add("window", busy ? LIMITED : OK, busy ? "in use" : "free",
	    "wait for that recording to end, or write none to 'collect' if you opened it");
	if (!status_get(status, "missing_locks") && !status_get(status, "missing_spinlocks"))
		add("spinlocks", OK, "contention shows from the second waiter on", NULL);

	for (; status->key; status++)
		if (blind_spot_name(status))
			add(blind_spot_name(status), LIMITED, status->value, NULL);
}

static void check_all(void)
{
	bool loaded;

	check_kernel();
	loaded = check_module();
	if (geteuid())
		add("user", FAILED, "not root", "run it with sudo to check the rest");
	else if (check_mounts() && loaded)
		check_status(status_while_sampling());
}

static int run_doctor(const struct options *options)
{
	if (options->json) {
		json_in_object(NULL)
			json_in_array("checks")
				check_all();
	} else {
		table = table_new("lll");
		check_all();
		table_print(table, 0);
	}
	return has_failed;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "say what this kernel can show, and how to get the rest",
	.usage = "[OPTIONS]",
	.description =
		"Checks the kernel, the module, debugfs and tracefs, and names the fix for what\n"
		"is missing. Exits with 1 if kstall cannot record here.",
	.example = "kstall doctor",
	.options = TAKES(JSON),
	.run = run_doctor,
};
