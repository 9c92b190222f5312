// SPDX-License-Identifier: GPL-2.0
#include "util/util.h"

void note(const char *format, ...)
{
	g_autofree char *line = NULL;
	va_list args;

	va_start(args, format);
	line = g_strdup_vprintf(format, args);
	va_end(args);
	fflush(stdout);
	fprintf(stderr, "kstall: %s\n", text_clean(line));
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
