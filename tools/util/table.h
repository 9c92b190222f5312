/* SPDX-License-Identifier: GPL-2.0 */
/* A text table whose columns are as wide as their contents. */
#ifndef KSTALL_UTIL_TABLE_H
#define KSTALL_UTIL_TABLE_H

#include "util/base.h"

struct table;

/* @alignment has an 'l' or an 'r' for each column. */
struct table *table_new(const char *alignment);

/* Adds a cell of clean text. Cells fill the rows from left to right; a heading is just a row. */
void table_add(struct table *table, const char *text);

/* Each tab begins another cell. */
void table_addf(struct table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a cell for each argument. */
#define table_add_all(table, ...) table_addv(table, (const char *const[]){ __VA_ARGS__, NULL })
void table_addv(struct table *table, const char *const *texts);

/* Prints @table to stdout, and frees it. */
void table_print(struct table *table, int indent);

#endif
