// SPDX-License-Identifier: GPL-2.0
/* The only option parser. */
#include <getopt.h>
#include <limits.h>

#include "cli/command.h"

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

static const char *parse_flag(const char *text, void *field)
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

static const char *parse_time(const char *text, void *field)
{
	static const char *const units[] = { "us", "ms", "s" };
	char *unit;
	double us = g_ascii_strtod(text, &unit);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++, us *= 1000) {
		if (g_ascii_strcasecmp(unit + strspn(unit, " "), units[i]) ||
		    !(us >= 1 && us <= 36e8))
			continue;
		*(u64 *)field = (u64)round(us) * NSEC_PER_USEC;
		return NULL;
	}
	return "a time from 1us to 3600s with its unit, such as 500us, 100ms or 2s";
}

static const char *parse_count(const char *text, void *field)
{
	return text_to_u64(text, field) && *(u64 *)field - 1 < G_MAXINT ? NULL :
									  "a whole number above 0";
}

/* Adds numbers from 1 to @max to the ints of an earlier use of the option. */
static bool parse_list(const char *text, GArray **list, int max)
{
	g_auto(GStrv) words = g_strsplit_set(text, ", \t\n", -1);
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

static const struct option_spec specs[NR_OPTIONS] = {
#define OPTION(id, name, letter, value, syntax, member, help)                               \
	[OPT_##id] = {                                                                      \
		name, letter, value, parse_##syntax, offsetof(struct options, member), help \
	},
#define TARGET_OPTION(id, name, letter, value, syntax, member, help) \
	OPTION(id, name, letter, value, syntax, target.member, help)
#include "cli/options.h"
};

static bool takes(const struct command *command, enum option_id id)
{
	return id == OPT_HELP || command->options & BIT_ULL(id);
}

static bool takes_command(const struct command *command)
{
	return takes(command, OPT_PIDS) || takes(command, OPT_SIZES);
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

		if (!takes(command, id))
			continue;
		printf("  %3s %-19s %s\n", spec->letter ? letter : "",
		       text_of("--%s %s", spec->name, spec->value ?: ""), spec->help);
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
			say(shorts, "%c%s", spec->letter, spec->value ? ":" : "");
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
	g_autofree char *shorts = describe_options(command, longs);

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

	if (optind < argc && takes_command(command))
		options->target.command = &argv[optind];
	else
		while (optind < argc)
			options->operands[options->nr_operands++] = argv[optind++];
}

static void check_usage(const struct command *command, const struct options *options)
{
	if (command->operand && options->nr_operands < command->nr_operands)
		die_usage("%s needs %s; see 'kstall %s --help'", command->name, command->operand,
			  command->name);
	if (options->nr_operands > command->nr_operands)
		die_usage("unexpected '%s'; %ssee 'kstall %s --help'",
			  options->operands[command->nr_operands],
			  takes_command(command) ? "put -- before a command to run, or " : "",
			  command->name);
	if (options->target.command && options->target.pids)
		die_usage("both -p and a command name the target; give one of them");
}

const struct options *command_parse(const struct command *command, int argc, char **argv)
{
	static struct options options;

	parse_options(command, argc, argv, &options);
	if (options.help) {
		print_help(command);
		return NULL;
	}
	check_usage(command, &options);
	return &options;
}
