// SPDX-License-Identifier: GPL-2.0
/* The command table, and the only option parser. */
#include <getopt.h>
#include <kstall/snapshot.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "commands/command.h"
#include "user/names.h"
#include "util/message.h"
#include "util/output.h"
#include "util/text.h"

#define MAX_SECONDS 1e9

/* getopt_long() returns this plus the option_id for a long option. */
#define LONG_OPTION 256

struct option_spec {
	const char *name;
	char letter;
	const char *value; /* its name in --help; NULL for a flag */
	/* Stores @text in @field, or returns what it should have been. */
	const char *(*parse)(const char *text, void *field);
	size_t offset;
	const char *help;
};

static const struct command *const commands[] = {
	&why_command,	   &record_command, &report_command, &flame_command, &diff_command,
	&annotate_command, &hist_command,   &stat_command,   &scale_command, &doctor_command,
};

static const char *parse_flag(const char *text G_GNUC_UNUSED, void *field)
{
	*(bool *)field = true;
	return NULL;
}

static const char *parse_text(const char *text, void *field)
{
	*(const char **)field = text;
	return text[strspn(text, " \t\n")] ? NULL : "a value that is not empty";
}

static const char *parse_seconds(const char *text, void *field)
{
	char *end;
	double seconds = g_ascii_strtod(text, &end);

	*(double *)field = seconds;
	if (*end || !(seconds > 0 && seconds <= MAX_SECONDS))
		return "a number of seconds above 0, such as 10 or 0.5";
	return NULL;
}

/* Adds numbers from 1 to @max to the ints of an earlier use of the option. */
static bool parse_list(const char *text, GArray **list, int max)
{
	char **words = g_strsplit_set(text, ", \t\n", -1);
	bool valid = true;

	if (!*list)
		*list = g_array_new(false, false, sizeof(int));
	for (char **word = words; *word && valid; word++) {
		u64 number = 0;

		if (!**word)
			continue;
		valid = text_to_u64(*word, &number) && number > 0 && number <= (u64)max;
		g_array_append_vals(*list, &(int){ (int)number }, 1);
	}
	g_strfreev(words);
	return valid && (*list)->len;
}

static const char *parse_pids(const char *text, void *field)
{
	return parse_list(text, field, INT_MAX) ? NULL : "process ids, such as 412 or 412,977";
}

static const char *parse_sizes(const char *text, void *field)
{
	return parse_list(text, field, 1000000) ? NULL : "sizes up to 1000000, such as 1,2,4,8";
}

static const char *parse_repeats(const char *text, void *field)
{
	u64 number;

	if (!text_to_u64(text, &number) || number < 1 || number > 1000)
		return "a number from 1 to 1000";
	*(int *)field = (int)number;
	return NULL;
}

#define FIELD(member) offsetof(struct options, member)

static const struct option_spec specs[NR_OPTIONS] = {
	[OPT_PIDS] = { "pid", 'p', "PID[,PID]", parse_pids, FIELD(target.pids),
		       "only these processes, their threads and later children" },
	[OPT_CGROUP] = { "cgroup", 0, "PATH", parse_text, FIELD(target.cgroup),
			 "only this cgroup and those below it" },
	[OPT_DURATION] = { "duration", 'd', "SECONDS", parse_seconds, FIELD(target.seconds),
			   "stop after this long" },
	[OPT_COLLECT] = { "collect", 0, "LIST", parse_text, FIELD(collect),
			  "threads,offcpu,offwake,locks,faults,oncpu,user or all" },
	[OPT_EVENT] = { "event", 'e', "EVENT", parse_text, FIELD(event),
			"the sampled event, such as cycles or page-faults" },
	[OPT_UNWIND] = { "unwind", 0, "HOW", parse_text, FIELD(unwind),
			 "user stacks by auto (default), fp, dwarf or none" },
	[OPT_SYSROOT] = { "sysroot", 0, "DIR", parse_text, FIELD(sysroot),
			  "where the recorded machine's programs are" },
	[OPT_INLINE] = { "inline", 0, NULL, parse_flag, FIELD(inlined),
			 "show inlined functions in user stacks" },
	[OPT_BY_THREAD] = { "by-thread", 0, NULL, parse_flag, FIELD(by_thread),
			    "a table of functions for each thread name" },
	[OPT_CALLERS] = { "callers", 0, NULL, parse_flag, FIELD(callers),
			  "list each function's callers" },
	[OPT_BINARY] = { "binary", 0, "FILE", parse_text, FIELD(binary),
			 "the vmlinux, module or program that holds the function" },
	[OPT_VIEW] = { "view", 0, "VIEW", parse_text, FIELD(view),
		       "why (default), threads, locks, worst or functions" },
	[OPT_KIND] = { "kind", 0, "KIND", parse_text, FIELD(kind),
		       "offcpu, offwake, oncpu or wall" },
	[OPT_HIDE] = { "hide", 0, "REASONS", parse_text, FIELD(hide),
		       "leave out these reasons, such as sleep,futex" },
	[OPT_SIZES] = { "sizes", 'n', "LIST", parse_sizes, FIELD(sizes),
			"the values of {n}: four or more" },
	[OPT_REPEATS] = { "repeats", 'r', "COUNT", parse_repeats, FIELD(repeats),
			  "runs at each size (default: 3)" },
	[OPT_METRIC] = { "metric", 0, "REGEX", parse_text, FIELD(metric),
			 "take the throughput from the output: the last match's first group" },
	[OPT_JOB] = { "job", 0, "KIND", parse_text, FIELD(job),
		      "divided among the workers, or multiplied by their number" },
	[OPT_TABLE] = { "from", 0, "FILE", parse_text, FIELD(table),
			"run nothing, and fit this table of load and throughput" },
	[OPT_TOPDOWN] = { "topdown", 0, NULL, parse_flag, FIELD(topdown),
			  "also say where the pipeline's slots went" },
	[OPT_LEDGER] = { "ledger", 0, NULL, parse_flag, FIELD(ledger),
			 "also split the threads' time; the counts then include the probes" },
	[OPT_NO_LEDGER] = { "no-ledger", 0, NULL, parse_flag, FIELD(no_ledger),
			    "do not use the module, and so add none of its cost" },
	[OPT_TITLE] = { "title", 0, "TEXT", parse_text, FIELD(title), "the picture's heading" },
	[OPT_FOLDED] = { "folded", 0, NULL, parse_flag, FIELD(folded),
			 "write folded stacks, not a picture" },
	[OPT_OF] = { "of", 0, "FIELD", parse_text, FIELD(hist.of), "the field to count" },
	[OPT_BY] = { "by", 0, "FIELD[,FIELD]", parse_text, FIELD(hist.by),
		     "a histogram for each value of these fields" },
	[OPT_WHERE] = { "where", 0, "EXPR", parse_text, FIELD(hist.where),
			"only events that pass this filter, such as 'us > 100'" },
	[OPT_LINEAR] = { "linear", 0, "WIDTH", parse_text, FIELD(hist.linear),
			 "buckets of one width, such as 5ms, not powers of two" },
	[OPT_EXACT] = { "exact", 0, NULL, parse_flag, FIELD(hist.exact),
			"a bucket for each value" },
	[OPT_SORT] = { "sort", 0, "count|key", parse_text, FIELD(hist.sort),
		       "the order of groups and buckets" },
	[OPT_ENTRIES] = { "entries", 0, "N", parse_text, FIELD(hist.entries),
			  "room for this many buckets in all groups together" },
	[OPT_INTERVAL] = { "interval", 'i', "SECONDS", parse_seconds, FIELD(hist.interval),
			   "print a new histogram this often" },
	[OPT_PRINT] = { "print", 0, NULL, parse_flag, FIELD(hist.print),
			"print the shell lines in place of running them" },
	[OPT_FROM] = { "from", 0, "FILE", parse_text, FIELD(hist.from), "draw a saved hist file" },
	[OPT_OUTPUT] = { "output", 'o', "FILE", parse_text, FIELD(output),
			 "the file to write; - is standard output" },
	[OPT_JSON] = { "json", 0, NULL, parse_flag, FIELD(json), "print JSON" },
	[OPT_HELP] = { "help", 'h', NULL, parse_flag, FIELD(help), "print this help" },
};

static bool takes(const struct command *command, enum option_id id)
{
	return id == OPT_HELP || command->options & BIT_ULL(id);
}

static bool takes_command(const struct command *command)
{
	return takes(command, OPT_PIDS) || takes(command, OPT_SIZES);
}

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

static void print_help(const struct command *command)
{
	printf("Usage: kstall %s %s\n\n%s\n\n", command->name, command->usage,
	       command->description);
	if (takes(command, OPT_PIDS))
		puts("TARGET is -p PID[,PID], --cgroup PATH or -- COMMAND; without one, the whole\n"
		     "system. The run ends after -d SECONDS, when COMMAND or the last process of -p\n"
		     "ends, or at Ctrl-C.\n");

	puts("Options:");
	for (int id = 0; id < NR_OPTIONS; id++) {
		const struct option_spec *spec = &specs[id];
		char letter[] = { '-', spec->letter, ',', '\0' };
		char form[32];

		if (!takes(command, id))
			continue;
		g_snprintf(form, sizeof(form), "--%s %s", spec->name, spec->value ?: "");
		printf("  %3s %-19s %s\n", spec->letter ? letter : "", form, spec->help);
	}
	printf("\nExample:\n  %s\n", command->example);
}

/* Describes the command's options to getopt_long(), which is to leave operands in their order. */
static char *describe_options(const struct command *command, struct option *longs)
{
	GString *shorts = g_string_new("-:");

	for (int id = 0; id < NR_OPTIONS; id++) {
		const struct option_spec *spec = &specs[id];

		if (!takes(command, id))
			continue;
		*longs++ = (struct option){ spec->name, !!spec->value, NULL, LONG_OPTION + id };
		if (spec->letter)
			g_string_append_printf(shorts, "%c%s", spec->letter,
					       spec->value ? ":" : "");
	}
	return g_string_free(shorts, false);
}

static void store_option(const struct command *command, int code, struct options *options)
{
	for (int id = 0; id < NR_OPTIONS; id++) {
		const struct option_spec *spec = &specs[id];
		const char *wanted;

		if (!takes(command, id) || (code != LONG_OPTION + id && code != spec->letter))
			continue;
		wanted = spec->parse(optarg, (char *)options + spec->offset);
		if (wanted)
			die_usage("bad --%s '%s'; give %s", spec->name, optarg, wanted);
	}
}

static void parse_options(const struct command *command, int argc, char **argv,
			  struct options *options)
{
	struct option longs[NR_OPTIONS + 1] = {};
	char *shorts = describe_options(command, longs);

	options->operands = g_new0(char *, argc);
	for (;;) {
		const char *word = argv[optind];
		int code = getopt_long(argc, argv, shorts, longs, NULL);

		if (code == -1)
			break;
		if (code == '?')
			die_usage("%s has no option %s; see 'kstall %s --help'", command->name,
				  word, command->name);
		if (code == ':')
			die_usage("%s needs a value; see 'kstall %s --help'", word, command->name);
		if (code == 1)
			options->operands[options->nr_operands++] = optarg;
		else
			store_option(command, code, options);
	}
	g_free(shorts);

	if (optind < argc && takes_command(command))
		options->target.command = &argv[optind];
	else
		while (optind < argc)
			options->operands[options->nr_operands++] = argv[optind++];
}

static void check_usage(const struct command *command, const struct options *options)
{
	if (options->nr_operands < command->min_operands)
		die_usage("%s needs %s; see 'kstall %s --help'", command->name, command->operand,
			  command->name);
	if (options->nr_operands > command->max_operands)
		die_usage("unexpected '%s'; %ssee 'kstall %s --help'",
			  options->operands[command->max_operands],
			  takes_command(command) ? "put -- before a command to run, or " : "",
			  command->name);
	if (options->target.command && options->target.pids)
		die_usage("both -p and a command name the target; give one of them");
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
	static struct options options;

	/* This build lacks the command, and its description says why. */
	if (!command->run)
		die("%s", command->description);
	parse_options(command, argc, argv, &options);
	if (options.help) {
		print_help(command);
		return 0;
	}
	check_usage(command, &options);
	user_names_configure(options.sysroot, options.inlined);
	return command->run(&options);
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
