// SPDX-License-Identifier: GPL-2.0
/* Finds the command, and runs it. */
#include <kstall/snapshot.h>

#include "cli/command.h"
#include "recording/recording.h"
#include "util/output.h"

#define COMMAND(name) extern const struct command name##_command;
#include "commands/list.h"

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands/list.h"
};

static void print_overview(FILE *stream)
{
	fputs("Usage: kstall COMMAND [OPTIONS]\n\n"
	      "Shows where threads' time goes, and why they wait.\n\nCommands:\n",
	      stream);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
	fprintf(stream, "\nExample:\n  %s\n\n", commands[0]->example);
	fputs("'kstall COMMAND --help' explains a command; 'kstall --version' gives the release.\n",
	      stream);
}

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(commands[i]->name, name))
			return commands[i];
	die_usage("unknown command '%s'; 'kstall --help' lists the commands", name);
}

static int run_command(int argc, char **argv)
{
	const struct command *command = find_command(argv[0]);
	const struct options *options;

	/* This build lacks the command, and its description says why. */
	if (!command->run)
		die("%s", command->description);
	options = command_parse(command, argc, argv);
	if (!options)
		return 0;
	user_names_configure(options->sysroot, options->inlined);
	narrowing_configure(options->only_pids, options->only_comm, options->only_cgroup,
			    options->between);
	return command->run(options);
}

int main(int argc, char **argv)
{
	int status = 0;

	if (argc < 2) {
		print_overview(stderr);
		return EXIT_USAGE;
	}

	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		print_overview(stdout);
	else if (!strcmp(argv[1], "--version"))
		puts("kstall " KST_VERSION);
	else
		status = run_command(argc - 1, argv + 1);

	output_close_stdout();
	return status;
}
