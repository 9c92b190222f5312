// SPDX-License-Identifier: GPL-2.0
#include "util/util.h"

static __thread const char *input = "the input";

void note_take(char *line)
{
	fflush(stdout);
	fprintf(stderr, "kstall: %s\n", text_clean(line));
	g_free(line);
}

void input_is(const char *name)
{
	input = name;
}

void refuse_input(const char *cause)
{
	die("%s: %s", input, cause);
}

int index_among(const char *option, const char *word, const char *choices)
{
	g_auto(GStrv) names = g_strsplit(choices, "|", -1);

	for (int i = 0; names[i]; i++)
		if (!g_ascii_strcasecmp(word, names[i]))
			return i;
	die_usage("unknown %s '%s'; choose %s", option, word, g_strjoinv(", ", names));
}
