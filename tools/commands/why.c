// SPDX-License-Identifier: GPL-2.0
/* kstall why: records, and says where the time went. */
#include "capture/recorder.h"
#include "render/views.h"

static int run_why(const struct options *options)
{
	struct recorded result = recorder_run(options);

	if (options->json)
		json_in_object(NULL)
			why_print_json(result.recording, NULL);
	else
		why_print(result.recording, NULL);
	return result.exit_status;
}

const struct command why_command = {
	.name = "why",
	.summary = "record, then say in one screen where the time went",
	.usage = "[OPTIONS] [TARGET]",
	.description = "Records, then says what made a command slow or a server stall, and who is\n"
		       "behind that. Below are the rare long waits, the path, and the stalls with\n"
		       "their threads and stacks. With -o it also saves the recording.",
	.example = "kstall why -- make -j8",
	.options = TAKES(INLINE) | RECORDER_OPTIONS | TAKES(JSON),
	.run = run_why,
};
