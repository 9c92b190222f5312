/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An output file that appears whole or not at all. A regular file is written beside its place and
 * then renamed; stdout, a device or a FIFO is written to directly.
 */
#ifndef KSTALL_UTIL_OUTPUT_H
#define KSTALL_UTIL_OUTPUT_H

#include <sys/types.h>

#include "util/util.h"

#define OUTPUT_PRIVATE 0600
#define OUTPUT_PUBLIC 0666

struct output;

/* Dies unless @path can be written, and leaves it as it is. NULL and "-" mean stdout. */
struct output *output_prepare(const char *path, mode_t mode);

bool output_is_stdout(const struct output *output);

/* Whether committing would replace the file at @path. */
bool output_replaces(const struct output *output, const char *path);

FILE *output_begin(struct output *output);

/* Puts the file in place, or dies. Frees @output. */
void output_commit(struct output *output);

/* Writes and commits @text, or says why not. Frees @output. */
bool output_save(struct output *output, const char *text);

/* Puts @text in a private file wherever there is room. Returns its name, to be freed, or NULL. */
char *output_save_anywhere(const char *text);

/* Dies if anything written to stdout did not arrive. */
void output_close_stdout(void);

#endif
