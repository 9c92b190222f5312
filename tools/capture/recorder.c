// SPDX-License-Identifier: GPL-2.0
#include "capture/instance.h"
#include "capture/recorder.h"
#include "util/output.h"

static bool collects(const struct options *options, const char *word)
{
	g_autofree char *list = g_ascii_strdown(options->collect ?: "all", -1);
	g_auto(GStrv) words = g_strsplit_set(list, ", \t\r\n", -1);

	return g_strv_contains((const char *const *)words, word);
}

static enum unwinder choose_unwinder(const struct options *options)
{
	enum unwinder unwinder;

	if (!options->unwind && collects(options, "-user"))
		return UNWIND_NONE;
	if (!options->unwind)
		return collects(options, "all") || collects(options, "user") ? UNWIND_AUTO :
									       UNWIND_NONE;
	if (!g_ascii_strcasecmp(options->unwind, "lbr"))
		die_usage(
			"--unwind lbr is not supported; use auto, which needs no frame pointers either");
	unwinder = index_among("unwinder", options->unwind, "auto|fp|dwarf|none");
	if (collects(options, unwinder == UNWIND_NONE ? "user" : "-user"))
		die_usage("--unwind %s contradicts user in --collect; leave one of them out",
			  options->unwind);
	return unwinder;
}

static void set_collect(const char *list)
{
	module_set("collect", list, "check --collect");
}

void recorder_reserve_window(void)
{
	set_collect("none");
	module_set("freeze_us", "0", MISMATCH_FIX);
}

static void open_window(const char *collect, bool must_sample)
{
	g_autofree struct status *status = NULL;

	set_collect(collect);
	status = module_status();
	if (g_strcmp0(status_get(status, "window"), "open"))
		die_usage("--collect '%s' collects nothing; give a list such as threads,offcpu",
			  collect);
	if (must_sample && !strstr(status_get(status, "collect") ?: "", "oncpu")) {
		module_release();
		die_usage("--event is for the sampler; add oncpu to --collect");
	}
}

void recorder_open_window(const struct run *run, const char *collect)
{
	recorder_reserve_window();
	target_select(run);
	open_window(collect, false);
}

static char *close_window(void)
{
	set_collect("none");
	return module_read("snapshot");
}

struct recording *recorder_read_window(void)
{
	char *snapshot = close_window();

	module_release();
	return recording_parse(snapshot, "the module's snapshot");
}

/* Returns whether @output, which may be NULL, has it. If no file does, the module keeps it. */
static bool save(struct output *output, const char *snapshot)
{
	bool saved = output && output_save(output, snapshot);
	g_autofree char *spare = saved ? NULL : output_save_anywhere(snapshot);

	if (spare)
		note("the recording is in %s", spare);
	if (saved || spare)
		module_release();
	else
		note("no temporary directory has room either; try the module's snapshot table");
	return saved;
}

/* The run whose data is nowhere but in the module yet. */
static struct {
	pid_t recorder; /* 0 if there is none */
	struct output *output;
} unsaved;

static void try_reading(void *snapshot, const GString *request, GString *reply)
{
	/* The tool may be dying of this very refusal. */
	close(STDERR_FILENO);
	recording_parse(snapshot, "the module's snapshot");
}

/* Whatever the tool dies of, the module's own snapshot lacks only the names of user frames. */
static void save_at_exit(void)
{
	g_autofree char *snapshot = NULL;

	if (unsaved.recorder != getpid())
		return;
	snapshot = module_read("snapshot");
	/* Only a snapshot that can be read may replace an earlier one. */
	if (save(worker_run(-1, try_reading, snapshot) ? unsaved.output : NULL, snapshot))
		note("saved the recording, without names for its user frames");
}

struct recorded recorder_run(const struct options *options)
{
	struct unwinding unwinding = { choose_unwinder(options), 0 };
	bool follows = unwinding.unwinder != UNWIND_NONE;
	const char *user = follows ? ",user" : collects(options, "all") ? ",-user" : "";
	struct output *output = options->output ? output_prepare(options->output, OUTPUT_PRIVATE) :
						  NULL;
	bool takes_stdout = output_is_stdout(output);
	struct recorded result = {};
	struct run run;
	char *snapshot;

	if (options->json && takes_stdout)
		die_usage("--json and the recording can't share standard output; give -o a file");
	module_require();
	instance_sweep();

	target_prepare(&run, &options->target, options->json || takes_stdout);
	if (options->event)
		module_set("sample_event", options->event, "check --event");
	/* Before the target, so that a second recorder hears about the window. */
	recorder_reserve_window();
	target_select(&run);
	if (follows)
		follower_start(&run, unwinding.unwinder);
	open_window(text_of("%s%s", options->collect ?: "all,timeline", user), options->event);
	target_start(&run);
	unsaved = (typeof(unsaved)){ getpid(), output };
	atexit(save_at_exit);
	target_wait(&run, 0);

	snapshot = close_window();
	unwinding = follower_finish();
	result.exit_status = target_finish(&run);
	if (follows)
		snapshot = rewrite_snapshot(snapshot, unwinding);
	result.recording =
		recording_parse(output ? g_strdup(snapshot) : snapshot, "the module's snapshot");
	unsaved.recorder = 0;
	if (!output) {
		module_release();
		return result;
	}

	result.saved = save(output, arena_keep(snapshot, g_free));
	if (!result.saved)
		result.exit_status = EXIT_FAILURE;
	if (takes_stdout)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	return result;
}
