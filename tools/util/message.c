// SPDX-License-Identifier: GPL-2.0
#include "util/message.h"

#include <stdio.h>
#include <stdlib.h>

#include "util/text.h"

static void G_GNUC_PRINTF(1, 0) print_line(const char *format, va_list args)
{
	char *line = g_strdup_vprintf(format, args);

	fflush(stdout);
	fprintf(stderr, "kstall: %s\n", text_clean(line));
	g_free(line);
}

void note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_line(format, args);
	va_end(args);
}

void die_with(int status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_line(format, args);
	va_end(args);
	exit(status);
}

bool fail(GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_propagate_error(error, g_error_new_valist(g_quark_from_static_string("kstall"), 0, format,
						    args));
	va_end(args);
	return false;
}
