// SPDX-License-Identifier: GPL-2.0
#include "capture/recorder.h"

#include <string.h>

#include "capture/follower.h"
#include "capture/instance.h"
#include "capture/module.h"
#include "util/message.h"
#include "util/output.h"

#define COLLECT_FIX "check --collect"
#define ALL_BUT_USER "threads,offcpu,offwake,locks,faults,oncpu"

static bool collects(const struct recorder *recorder, const char *word)
{
	g_autofree char *list = g_ascii_strdown(recorder->collect ?: "all", -1);
	g_auto(GStrv) words = g_strsplit_set(list, ", \t\r\n", -1);

	return g_strv_contains((const char *const *)words, word);
}

static enum unwinder choose_unwinder(const struct recorder *recorder)
{
	enum unwinder unwinder = 0;

	if (!recorder->unwind)
		return collects(recorder, "all") || collects(recorder, "user") ? UNWIND_AUTO :
										 UNWIND_NONE;
	if (!g_ascii_strcasecmp(recorder->unwind, "lbr"))
		die_usage(
			"--unwind lbr is not supported; use auto, which needs no frame pointers either");
	while (g_ascii_strcasecmp(recorder->unwind, unwinder_name(unwinder)))
		if (++unwinder == NR_UNWINDERS)
			die_usage("unknown unwinder '%s'; choose auto, fp, dwarf or none",
				  recorder->unwind);
	if (unwinder == UNWIND_NONE && collects(recorder, "user"))
		die_usage("--unwind none contradicts user in --collect; leave one of them out");
	return unwinder;
}

static char *collect_list(const struct recorder *recorder, enum unwinder unwinder)
{
	if (collects(recorder, "all"))
		return g_strdup(unwinder == UNWIND_NONE ? ALL_BUT_USER :
				recorder->collect	?:
							  "all");
	return g_strconcat(recorder->collect,
			   recorder->unwind && unwinder != UNWIND_NONE ? ",user" : "", NULL);
}

static void take_window(const struct run *run)
{
	/* Take the window before anything else, so that a second recorder hears about that. */
	module_set("collect", "none", COLLECT_FIX);
	target_select(run);
}

static void open_window(const char *collect)
{
	struct status *status;

	module_set("collect", collect, COLLECT_FIX);
	status = module_status();
	if (g_strcmp0(status_get(status, "window"), "open"))
		die_usage("--collect '%s' collects nothing; give a list such as threads,offcpu",
			  collect);
	status_free(status);
}

void recorder_open_window(const struct run *run, const char *collect)
{
	take_window(run);
	open_window(collect);
}

static void require_sampling(void)
{
	struct status *status = module_status();

	if (!strstr(status_get(status, "collect") ?: "", "oncpu"))
		die_usage("--event is for the sampler; add oncpu to --collect");
	status_free(status);
}

/* Finishes @follower, if there is one, and leaves what it did in @unwinding. */
static char *close_window(struct follower *follower, struct unwinding *unwinding)
{
	char *snapshot;

	module_set("collect", "none", COLLECT_FIX);
	if (follower)
		*unwinding = follower_finish(follower);
	snapshot = module_read("snapshot");
	module_release();
	return snapshot;
}

struct recording *recorder_read_window(void)
{
	return recording_parse_or_die(close_window(NULL, NULL), "the module's snapshot");
}

struct recording *recorder_run(const struct recorder *recorder, int *exit_status)
{
	struct unwinding unwinding = { choose_unwinder(recorder), 0 };
	g_autofree char *collect = collect_list(recorder, unwinding.unwinder);
	struct follower *follower = NULL;
	struct output *output = NULL;
	struct recording *recording;
	struct run run;
	char *snapshot;

	module_require();
	if (recorder->output)
		output = output_prepare(recorder->output, OUTPUT_PRIVATE);
	instance_sweep();

	target_prepare(&run, recorder->target,
		       recorder->keep_stdout_clean || (output && output_is_stdout(output)));
	if (recorder->events)
		module_set("sample_event", recorder->events, "check --event");
	take_window(&run);
	if (unwinding.unwinder != UNWIND_NONE)
		follower = follower_start(&run, unwinding.unwinder);
	open_window(collect);
	if (recorder->events)
		require_sampling();
	target_start(&run);
	target_wait(&run, 0);
	snapshot = close_window(follower, &unwinding);
	*exit_status = target_finish(&run);
	if (unwinding.unwinder != UNWIND_NONE)
		snapshot = rewrite_snapshot(snapshot, unwinding);

	/* Only a snapshot that can be read may replace an earlier one. */
	recording = recording_parse_or_die(output ? g_strdup(snapshot) : snapshot,
					   "the module's snapshot");
	if (output) {
		fputs(snapshot, output_begin(output));
		output_commit(output);
		g_free(snapshot);
	}
	return recording;
}
