/* SPDX-License-Identifier: GPL-2.0 */
/* Text from outside. It is cleaned once, where it is read; renderers then only escape it. */
#ifndef KSTALL_UTIL_TEXT_H
#define KSTALL_UTIL_TEXT_H

#include "util/base.h"

/* Replaces, in place, each unprintable character and each byte that isn't UTF-8 with '_'. */
char *text_clean(char *text);

/* Cuts the next line off *@cursor, without the white space around it; NULL after the last. */
char *text_next_line(char **cursor);

/* Cuts the next word off *@cursor; NULL after the last. */
char *text_next_word(char **cursor);

/* Turns each "\" and three octal digits into its byte. The result is not clean; free it. */
char *text_unescape(const char *text);

/* Two digits for each byte, to be freed. */
char *text_hex(const void *bytes, size_t count);

/* Takes decimal digits and nothing else. */
bool text_to_u64(const char *text, u64 *value);

/* Whether the whole of @text matches the regular expression. */
bool text_matches(const char *text, const char *pattern);

/* How many terminal columns clean @text takes. */
int text_width(const char *text);

/* Cuts clean @text, in place, to @max_chars characters (3 or more), of which the last are "..". */
char *text_shorten(char *text, int max_chars);

#endif
