// SPDX-License-Identifier: GPL-2.0
#include "util/util.h"

char *text_clean(char *text)
{
	const char *in = text;
	char *out = text;

	while (*in) {
		gunichar c;

		if (g_ascii_isprint(*in)) {
			*out++ = *in++;
			continue;
		}
		c = g_utf8_get_char_validated(in, -1);
		if (!g_unichar_validate(c)) {
			in++;
			*out++ = '_';
			continue;
		}
		in = g_utf8_next_char(in);
		out += g_unichar_to_utf8(g_unichar_isprint(c) ? c : '_', out);
	}
	*out = '\0';
	return text;
}

char *text_next_line(char **cursor)
{
	char *line = *cursor, *end, *newline;

	if (!line)
		return NULL;
	/* A line ends in LF after any number of CRs, as consoles send it, or in CRs alone. */
	end = line + strcspn(line, "\r\n");
	newline = end + strspn(end, "\r");
	*cursor = *newline ? newline + (*newline == '\n') : NULL;
	*end = '\0';
	return g_strchomp(line + strspn(line, " \t"));
}

bool text_to_u64(const char *text, u64 *value)
{
	guint64 number;

	if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &number, NULL))
		return false;
	*value = number;
	return true;
}

bool text_matches(const char *text, const char *pattern)
{
	g_autofree char *whole = g_strconcat("\\A(?:", pattern, ")\\z", NULL);

	return g_regex_match_simple(whole, text, G_REGEX_RAW, 0);
}

int text_width(const char *text)
{
	int width = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		gunichar c = g_utf8_get_char(text);

		if (!g_unichar_iszerowidth(c))
			width += g_unichar_iswide(c) ? 2 : 1;
	}
	return width;
}

const char *text_shorten(const char *text, int max_chars)
{
	if (g_utf8_strlen(text, -1) <= max_chars)
		return text;
	return text_of("%.*s..", (int)(g_utf8_offset_to_pointer(text, max_chars - 2) - text), text);
}

const char *text_unescape(const char *text)
{
	/* GLib warns of a backslash at the end. */
	return g_str_has_suffix(text, "\\") ? intern(text) : intern_take(g_strcompress(text));
}

char *text_hex(const void *bytes, size_t count)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < count; i++)
		say(text, "%02x", ((const guchar *)bytes)[i]);
	return g_string_free(text, false);
}
