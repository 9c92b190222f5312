/* SPDX-License-Identifier: GPL-2.0 */
/* The cells of a line of a spreadsheet's text, and the numbers in them. */
#ifndef KSTALL_SCALE_CELLS_H
#define KSTALL_SCALE_CELLS_H

#include "util/base.h"

/* Unquoted and trimmed, without empty ones at the end. A ' ' stands for any run of white space. */
GPtrArray *cells_split(const char *line, char separator);

/* Empty past the end of the line. */
static inline const char *cell_at(const GPtrArray *cells, guint column)
{
	return column < cells->len ? cells->pdata[column] : "";
}

/* NaN unless @cell is a number with that @decimal_mark. The other mark can group thousands. */
double cell_number(const char *cell, char decimal_mark);

/* With either mark. */
bool cell_is_number(const char *cell);

#endif
