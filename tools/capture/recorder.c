// SPDX-License-Identifier: GPL-2.0
#include "capture/recorder.h"

#include <string.h>

#include "capture/instance.h"
#include "capture/module.h"
#include "util/message.h"
#include "util/output.h"

#define COLLECT_FIX "check --collect"

void recorder_open_window(const struct run *run, const char *collect)
{
	struct status *status;

	/* Take the window before anything else, so that a second recorder hears about that. */
	module_set("collect", "none", COLLECT_FIX);
	target_select(run);
	module_set("collect", collect, COLLECT_FIX);

	status = module_status();
	if (g_strcmp0(status_get(status, "window"), "open"))
		die_usage("--collect '%s' collects nothing; give a list such as threads,offcpu",
			  collect);
	status_free(status);
}

static void require_sampling(void)
{
	struct status *status = module_status();

	if (!strstr(status_get(status, "collect") ?: "", "oncpu"))
		die_usage("--event is for the sampler; add oncpu to --collect");
	status_free(status);
}

static char *close_window(void)
{
	char *snapshot;

	module_set("collect", "none", COLLECT_FIX);
	snapshot = module_read("snapshot");
	module_release();
	return snapshot;
}

struct recording *recorder_read_window(void)
{
	return recording_parse_or_die(close_window(), "the module's snapshot");
}

struct recording *recorder_run(const struct recorder *recorder, int *exit_status)
{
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
	recorder_open_window(&run, recorder->collect ?: "all");
	if (recorder->events)
		require_sampling();
	target_start(&run);
	target_wait(&run, 0);
	snapshot = close_window();
	*exit_status = target_finish(&run);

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
