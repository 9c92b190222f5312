// SPDX-License-Identifier: GPL-2.0
#include "util/util.h"

#define GAP 2
/* A longer cell sticks out, rather than widen every row. */
#define MAX_COLUMN_WIDTH 64

struct table *table_new(const char *alignment)
{
	struct table *table = g_malloc(sizeof(*table) + strlen(alignment) + 1);

	table->cells = g_string_new(NULL);
	g_stpcpy(table->alignment, alignment);
	return table;
}

void table_print(struct table *table, int indent)
{
	char *start = table->cells->str, *end = start + table->cells->len, *text;
	size_t nr_columns = strlen(table->alignment), column = 0;
	int *widths = g_new0(int, nr_columns);
	int spaces = indent; /* owed before the next text, so that no line ends in any */

	for (text = start; text < end; column = (column + 1) % nr_columns) {
		int needed = text_width(strsep(&text, "\t"));

		widths[column] = CLAMP(needed, widths[column], MAX_COLUMN_WIDTH);
	}
	for (text = start, column = 0; text < end; text += strlen(text) + 1) {
		int slack = MAX(widths[column] - text_width(text), 0);
		int before = table->alignment[column] == 'r' ? slack : 0;

		if (*text)
			printf("%*s%s", spaces + before, "", text);
		spaces = (*text ? -before : spaces) + slack + GAP;
		column = (column + 1) % nr_columns;
		if (!column) {
			putchar('\n');
			spaces = indent;
		}
	}
	g_string_free(table->cells, true);
	g_free(widths);
	g_free(table);
}
