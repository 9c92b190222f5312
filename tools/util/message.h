/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Messages to the user: one line on stderr each, safe for a terminal whatever the arguments hold.
 * An error names its cause and then, after a semicolon, the fix.
 *
 * Commands and capture code die(), and undo their changes with atexit(). Parsers return a GError.
 */
#ifndef KSTALL_UTIL_MESSAGE_H
#define KSTALL_UTIL_MESSAGE_H

#include "util/base.h"

#define EXIT_USAGE 2

void note(const char *format, ...) G_GNUC_PRINTF(1, 2);
G_GNUC_NORETURN void die_with(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

#define die(...) die_with(1, __VA_ARGS__)
#define die_usage(...) die_with(EXIT_USAGE, __VA_ARGS__)

/* Sets @error and returns false. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
