// SPDX-License-Identifier: GPL-2.0
#include "scale/scale.h"

/* Thousands are also grouped by apostrophes, and by spaces of three widths. */
#define WHOLE(group) "([1-9]\\d{0,2}([" group "' \u00a0\u202f\u2019]\\d{3})+|\\d+)"
#define NUMBER(digits) "^[-+]?(" digits ")([eE][-+]?\\d+)?$"

static const char *const patterns[] = {
	NUMBER(WHOLE(",") "(\\.\\d*)?|\\.\\d+"),
	NUMBER(WHOLE(".") "(,\\d+)?"),
};

GPtrArray *cells_split(const char *line, char separator)
{
	GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
	const char *ends = separator == ' ' ? " \t" : (char[]){ separator, '\0' };

	while (*line) {
		GString *cell = g_string_new(NULL);
		bool quoted = false;

		for (; *line && (quoted || !strchr(ends, *line)); line++) {
			if (*line == '"')
				quoted = !quoted;
			else
				g_string_append_c(cell, *line);
		}
		g_ptr_array_add(cells, g_strstrip(g_string_free(cell, false)));
		line += separator == ' ' ? strspn(line, ends) : *line != '\0';
	}
	while (cells->len && !*cell_at(cells, cells->len - 1))
		g_ptr_array_set_size(cells, cells->len - 1);
	return cells;
}

double cell_number(const char *cell, char decimal_mark)
{
	static GRegex *regexes[ARRAY_SIZE(patterns)];
	char plain[64] = "", *end = plain;
	int style = decimal_mark == ',';

	if (!regexes[style])
		regexes[style] = g_regex_new(patterns[style], 0, 0, NULL);
	if (strlen(cell) >= sizeof(plain) || !g_utf8_validate(cell, -1, NULL) ||
	    !g_regex_match(regexes[style], cell, 0, NULL))
		return NAN;

	for (; *cell; cell++) {
		if (*cell == decimal_mark)
			*end++ = '.';
		else if (strchr("0123456789eE+-", *cell))
			*end++ = *cell;
	}
	return g_ascii_strtod(plain, NULL);
}

bool cell_is_number(const char *cell)
{
	return !isnan(cell_number(cell, '.')) || !isnan(cell_number(cell, ','));
}
