/* SPDX-License-Identifier: GPL-2.0 */
/* Writes SVG. Text must be clean, and is escaped here; @attributes are not. */
#ifndef KSTALL_UTIL_SVG_H
#define KSTALL_UTIL_SVG_H

#include "util/util.h"

/* Opens a white picture, whose letters are 12 pixels high and of one width. */
void svg_begin(FILE *stream, int width, int height);
void svg_end(FILE *stream);

void svg_rect(FILE *stream, double x, double y, double width, double height, const char *colour);
void svg_text(FILE *stream, double x, double y, const char *attributes, const char *format, ...)
	G_GNUC_PRINTF(5, 6);

#endif
