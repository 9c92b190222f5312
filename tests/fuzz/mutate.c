// SPDX-License-Identifier: GPL-2.0
/*
 * Changing bytes at random nearly always breaks a snapshot's line count or a thread's total, and
 * then no analysis runs. So most changes here are to a field or a line, and mend those two after.
 */
#include <kstall/snapshot.h>
#include <string.h>

#include "fuzz.h"

#define TOTAL_FIELD 5
#define MAX_CHANGES 4
#define MAX_TRIES 4

static const char *const odd_values[] = {
	"0",	  "0",		"1",
	"2",	  "4294967296", "9223372036854775807",
	"-",	  ";",		"0x0",
	"[lost]", "[irq]",	"18446744073709551615",
	"[user]", "[idle]",	"\xe6\x97\xa5",
	"\033<&", "[irqs-off]", "1000000000000000000",
};

static guint below(GRand *random, guint limit)
{
	return g_rand_int(random) % limit;
}

static void replace(char **place, char *text)
{
	g_free(*place);
	*place = text;
}

/* With one that is odd, or that the line @other has, mostly in the same column. */
static void change_field(GRand *random, char **line, const char *other)
{
	g_auto(GStrv) fields = g_strsplit(**line ? *line : "-", " ", -1);
	g_auto(GStrv) others = g_strsplit(*other ? other : "-", " ", -1);
	guint column = below(random, g_strv_length(fields)), how = below(random, 4);
	const char *value = odd_values[below(random, ARRAY_SIZE(odd_values))];

	if (how > 1)
		value = others[(how == 2 ? column : g_rand_int(random)) % g_strv_length(others)];
	replace(&fields[column], g_strdup(value));
	replace(line, g_strjoinv(" ", fields));
}

static void change_line(GRand *random, char **lines, guint count)
{
	guint at = below(random, count), near = (at + count + below(random, 5) - 2) % count;

	if (below(random, 4))
		change_field(random, &lines[at], lines[near]);
	else
		replace(&lines[at], g_strdup(below(random, 2) ? lines[near] : ""));
}

static void mend_total(char **line)
{
	g_auto(GStrv) fields = g_strsplit(*line, " ", -1);
	u64 total = 0;

	if (**line == '#' || g_strv_length(fields) <= TOTAL_FIELD + KST_NR_BUCKETS)
		return;
	for (int i = 1; i <= KST_NR_BUCKETS; i++)
		total += g_ascii_strtoull(fields[TOTAL_FIELD + i], NULL, 10);
	replace(&fields[TOTAL_FIELD], g_strdup_printf("%llu", total));
	replace(line, g_strjoinv(" ", fields));
}

static void mend(char **lines)
{
	bool in_threads = false;
	int count = -1;

	for (char **line = lines; *line; line++) {
		if (**line == '[')
			in_threads = !strcmp(*line, "[threads]");
		else if (g_str_has_prefix(*line, KST_SNAPSHOT_END))
			replace(line, g_strdup_printf(KST_SNAPSHOT_END " %d", count));
		else if (in_threads)
			mend_total(line);
		count += **line != '\0';
	}
}

static char *changed(GRand *random, const char *text, guint nr_changes)
{
	g_auto(GStrv) lines = g_strsplit(*text ? text : "-", "\n", -1);

	while (nr_changes--)
		change_line(random, lines, g_strv_length(lines));
	mend(lines);
	return g_strjoinv("\n", lines);
}

static void parse(void *text)
{
	recording_parse(g_strdup(text), "the input");
}

static bool is_readable(char *text)
{
	bool accepted = is_accepted(parse, text);

	arena_release();
	return accepted;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autofree char *before = NULL, *text = NULL;
	guint how = below(random, 16);

	if (how < 4)
		size = LLVMFuzzerMutate(data, size, max_size);
	if (!how)
		return size;

	before = g_strndup((char *)data, size);
	text = changed(random, before, how < 4 ? 0 : 1 + below(random, MAX_CHANGES));
	for (int i = 0; how > 4 && i < MAX_TRIES && !is_readable(text); i++)
		replace(&text, changed(random, before, 1 + below(random, MAX_CHANGES)));
	size = MIN(strlen(text), max_size);
	memcpy(data, text, size);
	return size;
}
