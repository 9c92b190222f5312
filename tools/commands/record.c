// SPDX-License-Identifier: GPL-2.0
/* kstall record: saves a recording. */
#include "analysis/gaps.h"
#include "capture/recorder.h"
#include "cli/command.h"
#include "render/views.h"
#include "util/message.h"

static int run_record(const struct options *options)
{
	struct recorded result;
	char *window;

	if (!options->output)
		die_usage("record needs a file to write; add -o FILE");
	result = recorder_run(options);

	window = describe_window(result.recording->status);
	if (result.saved)
		note("wrote %s: %s", options->output, window);
	note_losses(result.recording->status);
	g_free(window);
	recording_free(result.recording);
	return result.exit_status;
}

const struct command record_command = {
	.name = "record",
	.summary = "save a recording",
	.usage = "-o FILE [OPTIONS] [TARGET]",
	.description = "Saves a recording, which 'kstall report' and 'kstall flame' read anywhere.",
	.example = "kstall record -o run.kstall -p 412 -d 10",
	.options = RECORDER_OPTIONS,
	.run = run_record,
};
