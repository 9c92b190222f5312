// SPDX-License-Identifier: GPL-2.0
/* kstall record: saves a recording. */
#include "analysis/why.h"
#include "capture/recorder.h"

static int run_record(const struct options *options)
{
	struct recorded result;

	if (!options->output)
		die_usage("record needs a file to write; add -o FILE");
	result = recorder_run(options);
	if (result.saved)
		note("wrote %s: %s", options->output, describe_window(result.recording->status));
	note_losses(result.recording->status);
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
