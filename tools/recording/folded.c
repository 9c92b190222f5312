// SPDX-License-Identifier: GPL-2.0
#include "recording/recording.h"

#define MAX_WEIGHT 1e20
#define FORM "each line must read 'frame;frame;frame weight'"

/* Finds the number that ends @line. Returns the blank before it, or NULL if there is none. */
static char *find_weight(char *line, double *weight)
{
	char *word = line + strlen(line);
	char *end;

	while (word > line && word[-1] != ' ' && word[-1] != '\t')
		word--;
	if (word == line || !g_ascii_isdigit(*word) || strpbrk(word, "xX"))
		return NULL;
	*weight = g_ascii_strtod(word, &end);
	return !*end && *weight <= MAX_WEIGHT ? word - 1 : NULL;
}

/* Its first frame would hold the last character of a prompt. Codes for a terminal can hold a ';'. */
static bool is_prompt(const char *line)
{
	for (const char *at = line; *at && *at != ';'; at += !!*at) {
		if (*at == '\033')
			at += strcspn(at, at[1] == ']' ? "\a" : "mhlJK");
		else if (strchr("#$", *at) &&
			 (at[1] == ' ' ? !g_ascii_isdigit(at[2]) : !at[1] || at[1] == '\033'))
			return true;
	}
	return false;
}

struct profile *folded_parse(char *text)
{
	struct profile *profile = profile_new();
	char *cursor = arena_keep(text, g_free);
	size_t number = 0, stray = 0, nr_double = 0;

	for (char *line; (line = text_next_line(&cursor));) {
		double weight, second;
		bool is_typed = is_prompt(line);
		char *blank;

		number++;
		if (!*line || g_str_has_prefix(line, "# "))
			continue;
		blank = is_typed ? NULL : find_weight(line, &weight);
		if (blank ? stray : !is_typed && strchr(line, ';'))
			refuse("line %zu does not end in a weight; " FORM, blank ? stray : number);
		if (!blank) {
			profile->nr_ignored++;
			if (profile->stacks->len && !stray)
				stray = number;
			continue;
		}

		*blank = '\0';
		nr_double += !!find_weight(g_strchomp(line), &second);
		profile_add(profile, (struct frames){ text_clean(line), NULL }, weight);
	}

	if (!profile->stacks->len)
		refuse("neither a recording nor folded stacks; " FORM);
	if (nr_double > 1 && nr_double == profile->stacks->len)
		refuse("every line ends in two numbers; keep one weight on each");
	profile_finish(profile);
	return profile;
}

void folded_write(FILE *stream, const struct profile *profile)
{
	for_each_row(const struct profile_stack, stack, profile->stacks) {
		fputs(stack->frames.part, stream);
		for (const char *const *part = stack->frames.more; part && *part; part++)
			fprintf(stream, ";%s", *part);
		fprintf(stream, " %.*g\n", stack->weight < 1e15 ? 15 : 21, stack->weight);
	}
}
