// SPDX-License-Identifier: GPL-2.0
#include "capture/checkup.h"

#include <kstall/snapshot.h>
#include <string.h>
#include <sys/utsname.h>
#include <tracefs.h>
#include <unistd.h>

#include "analysis/gaps.h"
#include "capture/instance.h"
#include "capture/loader.h"
#include "capture/module.h"
#include "util/text.h"

#define OLDEST_KERNEL "6.1"
#define SAMPLING_US 20000

static void add(GArray *checks, const char *name, enum verdict verdict, const char *finding,
		const char *fix)
{
	struct check check = { g_strdup(name), verdict, text_clean(g_strdup(finding)),
			       verdict == VERDICT_OK ? NULL : fix };

	g_array_append_val(checks, check);
}

static void check_kernel(GArray *checks)
{
	struct utsname system;
	bool supported;
	char *finding;

	uname(&system);
	supported = strverscmp(system.release, OLDEST_KERNEL) >= 0 &&
		    (!strcmp(system.machine, "x86_64") || !strcmp(system.machine, "aarch64"));
	finding = g_strjoin(" ", system.release, system.machine, NULL);
	add(checks, "kernel", supported ? VERDICT_OK : VERDICT_FAILED, finding,
	    "use Linux " OLDEST_KERNEL " or later on x86-64 or arm64");
	g_free(finding);
}

static bool check_module(GArray *checks)
{
	if (module_is_loaded()) {
		add(checks, "module", VERDICT_OK, "loaded", NULL);
		return true;
	}
	switch (loader_find()) {
	case MODULE_INSTALLED:
		add(checks, "module", VERDICT_LIMITED, "installed, but not loaded",
		    "run 'modprobe kstall' to check the rest; 'kstall why' loads it itself");
		break;
	case MODULE_ABSENT:
		add(checks, "module", VERDICT_FAILED, "neither loaded nor installed",
		    "build it with 'make module', then run 'insmod module/kstall.ko'");
		break;
	case MODULE_OUT_OF_REACH:
		add(checks, "module", VERDICT_FAILED,
		    "not loaded, and a static build can't load it", "run 'insmod kstall.ko'");
		break;
	}
	return false;
}

static bool check_debugfs(GArray *checks)
{
	const char *path = tracefs_debug_dir();

	add(checks, "debugfs", path ? VERDICT_OK : VERDICT_FAILED, path ?: "cannot be mounted",
	    "use a kernel with CONFIG_DEBUG_FS, and boot it without debugfs=off");
	return path;
}

static void check_tracefs(GArray *checks)
{
	const char *path = tracefs_tracing_dir();
	bool has_hist;

	add(checks, "tracefs", path ? VERDICT_OK : VERDICT_LIMITED, path ?: "cannot be mounted",
	    "for events and histograms, use a kernel with CONFIG_FTRACE");
	if (!path)
		return;
	has_hist = tracefs_event_file_exists(NULL, "sched", "sched_switch", "hist");
	add(checks, "hist_triggers", has_hist ? VERDICT_OK : VERDICT_LIMITED,
	    has_hist ? "available" : "not available",
	    "for histograms, use a kernel with CONFIG_HIST_TRIGGERS");
}

/* Only samples show how they arrive. The event takes some, and leaves the window alone. */
static struct status *status_while_sampling(void)
{
	struct status *status;
	gint64 end;

	if (!tracefs_event_file_exists(NULL, "kstall", "sample", "enable") || !instance_create())
		return module_status();
	tracefs_event_enable(instance_get(), "kstall", "sample");
	/* An idle CPU counts no cycles. */
	for (end = g_get_monotonic_time() + SAMPLING_US; g_get_monotonic_time() < end;)
		;
	status = module_status();
	instance_remove();
	return status;
}

static void check_sampler(GArray *checks, const struct status *status)
{
	const char *sampler = status_get(status, "sampler") ?: "off";
	const char *events = status_get(status, "sampled_events");
	char *finding = g_strdup_printf("%s, by %s", events ?: "", sampler);

	if (!events)
		add(checks, "sampler", VERDICT_LIMITED, "could not be tried",
		    "see last_error in the module's status");
	else if (!strcmp(sampler, "waiting"))
		add(checks, "sampler", VERDICT_LIMITED, "no sample arrived",
		    "write cpu-clock to the module's sample_event");
	else
		add(checks, "sampler", VERDICT_OK, finding, NULL);
	g_free(finding);
}

static void check_status(GArray *checks)
{
	struct status *status = status_while_sampling();
	const char *version = status_get(status, "version") ?: "unknown";
	bool busy = !g_strcmp0(status_get(status, "window"), "open");

	add(checks, "version", strcmp(version, KST_VERSION) ? VERDICT_FAILED : VERDICT_OK, version,
	    "the tool is " KST_VERSION ": " MISMATCH_FIX);
	add(checks, "unwinder", VERDICT_OK, status_get(status, "kernel_unwinder") ?: "unknown",
	    NULL);
	check_sampler(checks, status);
	add(checks, "window", busy ? VERDICT_LIMITED : VERDICT_OK, busy ? "in use" : "free",
	    "wait for that recording to end, or write none to 'collect' if you opened it");

	if (!status_get(status, "missing_locks") && !status_get(status, "missing_spinlocks"))
		add(checks, "spinlocks", VERDICT_OK, "contention shows from the second waiter on",
		    NULL);

	for (size_t i = 0; i < status->nr_entries; i++) {
		const char *name = blind_spot_name(&status->entries[i]);

		if (name)
			add(checks, name, VERDICT_LIMITED, status->entries[i].value, NULL);
	}
	status_free(status);
}

static void clear_check(void *element)
{
	struct check *check = element;

	g_free(check->name);
	g_free(check->finding);
}

GArray *checkup_run(void)
{
	GArray *checks = g_array_new(false, false, sizeof(struct check));
	bool loaded, has_debugfs;

	g_array_set_clear_func(checks, clear_check);
	check_kernel(checks);
	loaded = check_module(checks);
	if (geteuid()) {
		add(checks, "user", VERDICT_FAILED, "not root",
		    "run it with sudo to check the rest");
		return checks;
	}
	has_debugfs = check_debugfs(checks);
	check_tracefs(checks);
	if (loaded && has_debugfs)
		check_status(checks);
	return checks;
}
