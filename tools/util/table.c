// SPDX-License-Identifier: GPL-2.0
#include "util/table.h"

#include <stdio.h>
#include <string.h>

#include "util/text.h"

#define GAP 2

/* A longer cell sticks out, rather than widen every row. */
#define MAX_COLUMN_WIDTH 64

struct table {
	char *alignment;
	size_t nr_columns;
	int *widths;
	GPtrArray *cells;
};

struct table *table_new(const char *alignment)
{
	struct table *table = g_new(struct table, 1);

	table->alignment = g_strdup(alignment);
	table->nr_columns = strlen(alignment);
	table->widths = g_new0(int, table->nr_columns);
	table->cells = g_ptr_array_new_with_free_func(g_free);
	return table;
}

void table_addf(struct table *table, const char *format, ...)
{
	int *width = &table->widths[table->cells->len % table->nr_columns];
	va_list args;
	char *text;
	int needed;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);

	needed = text_width(text);
	*width = CLAMP(needed, *width, MAX_COLUMN_WIDTH);
	g_ptr_array_add(table->cells, text);
}

void table_add(struct table *table, const char *text)
{
	table_addf(table, "%s", text);
}

void table_addv(struct table *table, const char *const *texts)
{
	for (; *texts; texts++)
		table_add(table, *texts);
}

void table_print(struct table *table, int indent)
{
	int spaces = indent; /* owed before the next text, so that no line ends in any */

	for (guint i = 0; i < table->cells->len; i++) {
		const char *text = table->cells->pdata[i];
		size_t column = i % table->nr_columns;
		int slack = MAX(table->widths[column] - text_width(text), 0);
		int before = table->alignment[column] == 'r' ? slack : 0;

		spaces += before;
		if (*text) {
			printf("%*s%s", spaces, "", text);
			spaces = 0;
		}
		spaces += slack - before + GAP;
		if (column == table->nr_columns - 1) {
			putchar('\n');
			spaces = indent;
		}
	}
	g_ptr_array_unref(table->cells);
	g_free(table->widths);
	g_free(table->alignment);
	g_free(table);
}
