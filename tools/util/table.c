// SPDX-License-Identifier: GPL-2.0
#include "util/table.h"

#include <stdio.h>
#include <string.h>

#include "util/text.h"

#define GAP 2

/* A longer cell sticks out, rather than widen every row. */
#define MAX_COLUMN_WIDTH 64

struct table {
	GPtrArray *cells;
	size_t nr_columns;
	struct column {
		int width;
		bool to_right;
	} columns[];
};

struct table *table_new(const char *alignment)
{
	struct table *table = g_malloc(sizeof(*table) + strlen(alignment) * sizeof(struct column));

	table->cells = g_ptr_array_new_with_free_func(g_free);
	for (table->nr_columns = 0; *alignment; alignment++)
		table->columns[table->nr_columns++] = (struct column){ 0, *alignment == 'r' };
	return table;
}

void table_add(struct table *table, const char *text)
{
	struct column *column = &table->columns[table->cells->len % table->nr_columns];
	int needed = text_width(text);

	column->width = CLAMP(needed, column->width, MAX_COLUMN_WIDTH);
	g_ptr_array_add(table->cells, g_strdup(text));
}

void table_addf(struct table *table, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	for (char *rest = text; rest;)
		table_add(table, strsep(&rest, "\t"));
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
		int slack = MAX(table->columns[column].width - text_width(text), 0);
		int before = table->columns[column].to_right ? slack : 0;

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
	g_free(table);
}
