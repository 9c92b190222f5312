/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An output file that appears whole or not at all. A regular file is written beside its place and
 * then renamed; stdout, a device or a FIFO is written to directly.
 */
#ifndef KSTALL_UTIL_OUTPUT_H
#define KSTALL_UTIL_OUTPUT_H

#include "util/util.h"

#define OUTPUT_PRIVATE 0600
#define OUTPUT_PUBLIC 0666

/* Dies unless @path can be written, and leaves it as it is. NULL and "-" mean stdout. */
struct output *output_prepare(const char *path, mode_t mode);

/* The same, but NULL without a @path. It dies if that is stdout, and other output @shares_stdout. */
struct output *output_for_picture(const char *path, bool shares_stdout);

/* These take NULL too. The second dies if committing would replace the input at @path. */
bool output_is_stdout(const struct output *output);
void output_spare(const struct output *output, const char *path);

FILE *output_begin(struct output *output);

/* Puts the file in place, or dies. */
void output_commit(struct output *output);

/* Writes and commits @text, packed if the name ends in .gz, .xz or .zst, or says why not. */
bool output_save(struct output *output, const char *text);

/* Puts @text in a private file wherever there is room. Returns its name, to be freed, or NULL. */
char *output_save_anywhere(const char *text);

/* Dies if anything written to stdout did not arrive. */
void output_close_stdout(void);

/* svg.c. Text must be clean, and is escaped here; @attributes are not. This opens a white picture. */
void svg_begin(FILE *stream, int width, int height);
#define svg_end(stream) fputs("</svg>\n", stream)

void svg_rect(FILE *stream, double x, double y, double width, double height, const char *colour);
void svg_text_take(FILE *stream, double x, double y, const char *attributes, char *escaped);
#define svg_text(stream, x, y, attributes, ...) \
	svg_text_take(stream, x, y, attributes, g_markup_printf_escaped(__VA_ARGS__))

#endif
