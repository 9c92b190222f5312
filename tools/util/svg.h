/* SPDX-License-Identifier: GPL-2.0 */
/* Writes SVG. Text must be clean (see util/text.h), and is escaped here; @attributes are not. */
#ifndef KSTALL_UTIL_SVG_H
#define KSTALL_UTIL_SVG_H

#include <stdio.h>

#include "util/base.h"

/* Opens a white picture, whose letters are 12 pixels high and of one width. */
void svg_begin(FILE *stream, int width, int height);
void svg_end(FILE *stream);

void svg_rect(FILE *stream, double x, double y, double width, double height, const char *colour);
void svg_text(FILE *stream, double x, double y, const char *attributes, const char *format, ...)
	G_GNUC_PRINTF(5, 6);

/* For any other element: @format is markup, and its arguments are escaped. */
void svg_printf(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
