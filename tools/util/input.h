/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a whole input file. */
#ifndef KSTALL_UTIL_INPUT_H
#define KSTALL_UTIL_INPUT_H

#include "util/base.h"

#define INPUT_MAX_MIB 512

/* The text of @path, or of stdin for "-". Dies if that is unreadable, too large or not text. */
char *input_read(const char *path);

/* What to call @path in a message. */
const char *input_name(const char *path);

#endif
