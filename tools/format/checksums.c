// SPDX-License-Identifier: GPL-2.0
/* The checksum of each section of a snapshot. */
#include <kstall/snapshot.h>

#include "format/snapshot.h"

#define HEADING "[" KST_CHECKSUMS "]"

/* Moves *@line past @length bytes and blank lines, and returns the length of what stands there. */
static size_t next_line(const char **line, size_t length)
{
	*line += length;
	*line += strspn(*line, "\r\n \t");
	length = strcspn(*line, "\r\n");
	while (length && g_ascii_isspace((*line)[length - 1]))
		length--;
	return length;
}

/* Sums up the sections above the checksums, and leaves *@line at those, or at the end. */
static struct groups sum_sections(const char **line)
{
	struct groups sums = {};
	struct sum *section = NULL;
	guint count = 0;

	for (size_t length = 0; (length = next_line(line, length));) {
		if (g_str_has_prefix(*line, HEADING) ||
		    g_str_has_prefix(*line, KST_SNAPSHOT_END " "))
			break;
		if (is_heading(*line, length) && count++ < SNAPSHOT_MAX_SECTIONS)
			section = groups_add(&sums, sizeof(*section),
					     text_of("%.*s", (int)MIN(length - 2, 100), *line + 1),
					     KST_CHECKSUM_START);
		else if (section)
			section->sum = kst_checksum_line(section->sum, *line, length);
	}
	return sums;
}

const char *checksums_find_fault(const char *text)
{
	const char *line = text;
	struct groups sums = strstr(text, HEADING) ? sum_sections(&line) : (struct groups){};
	size_t length = strlen(HEADING);

	if (!g_str_has_prefix(line, HEADING))
		return NULL;
	for (int row = 0; row <= SNAPSHOT_MAX_SECTIONS && (length = next_line(&line, length));
	     row++) {
		g_autofree char *copy = g_strndup(line, length);
		char *rest = copy, *name = text_next_word(&rest), *number = text_next_word(&rest);
		const struct sum *section = groups_find(&sums, name ?: "");

		if (!name || *name == '[' || !strcmp(name, KST_SNAPSHOT_END))
			break;
		if (*name == '#' ||
		    (section && section->sum == g_ascii_strtoull(number ?: "", NULL, 16)))
			continue;
		return text_of("the section [%.40s] is %s; " COPY_AGAIN, name,
			       section ? "damaged, since it does not match its checksum" :
					 "missing");
	}
	return NULL;
}

void checksums_append(GString *sections)
{
	const char *line = sections->str;
	struct groups sums = sum_sections(&line);

	g_string_append(sections, HEADING "\n#" KST_CHECKSUM_COLUMNS "\n");
	for_each_entry(const struct sum, section, sums.all)
		say(sections, "%s %08llx\n", section->name, section->sum);
}
