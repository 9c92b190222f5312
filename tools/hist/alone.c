// SPDX-License-Identifier: GPL-2.0
/* kstall-hist: "kstall hist" as a program of its own. */
#include "cli/command.h"
#include "util/output.h"

extern const struct command hist_command;

int main(int argc, char **argv)
{
	const struct options *options = command_parse(&hist_command, argc, argv);
	int status = options ? hist_command.run(options) : 0;

	output_close_stdout();
	return status;
}
