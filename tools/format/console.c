// SPDX-License-Identifier: GPL-2.0
/* Undoes what a serial console and its terminal program add to a snapshot. */
#include "format/snapshot.h"

#define DIGITS "0123456789"
#define MAX_STAMP 100

static const char *skip_word(const char *text)
{
	while (g_ascii_isalnum(*text))
		text++;
	return text;
}

/* Skips what has the punctuation of @model, with any words, numbers and padding in between. */
static const char *skip_stamp(const char *line, const char *model)
{
	const char *at = line;

	while (*(model += strspn(model, " \t"))) {
		at += strspn(at, " \t");
		if (g_ascii_isalnum(*model) && g_ascii_isalnum(*at)) {
			model = skip_word(model);
			at = skip_word(at);
		} else if (*model++ != *at++) {
			return line;
		}
	}
	return at;
}

void console_drop_stamps(char *snapshot)
{
	char *out = snapshot + strcspn(snapshot, "\r\n"), *status = strstr(out, "[status]");
	const char *in = out, *start = status;
	g_autofree char *model = NULL;
	size_t gap = 0;

	while (start && start > out && !strchr("\r\n", start[-1]))
		start--;
	if (start == status || status - start > MAX_STAMP)
		return;
	model = g_strndup(start, status - start);
	/* Only that much: a line that a kernel message has cut in two may go on with a space. */
	while (status - gap > start && strchr(" \t", *(status - gap - 1)))
		gap++;
	while (*in) {
		const char *line = in + 1;

		*out++ = *in++;
		if (line[-1] == '\n' || line[-1] == '\r')
			in = skip_stamp(line, model);
		if (in != line)
			in += MIN(strspn(in, " \t"), gap);
	}
	*out = '\0';
}

/* Such as "[   12.345678] usb 1-1: new device". */
static bool is_kernel_message(const char *text)
{
	if (*text++ != '[')
		return false;
	text += strspn(text, " ");
	if (!g_ascii_isdigit(*text))
		return false;
	text += strspn(text, DIGITS);
	return *text++ == '.' && strspn(text, DIGITS) == 6 && text[6] == ']';
}

guint console_drop_messages(char *snapshot, guint *first_line)
{
	guint count = 0, line = 0, owed = 0;
	char *out = snapshot;

	for (const char *in = snapshot; *in;) {
		if (is_kernel_message(in)) {
			*first_line = count++ ? *first_line : line;
			in = strchrnul(in, '\n');
			in += *in == '\n';
			owed++;
			line++;
			continue;
		}
		/* The other lines keep their numbers. */
		for (; owed && (*in == '\n' || out[-1] == '\n'); owed--)
			*out++ = '\n';
		line += *in == '\n';
		*out++ = *in++;
	}
	*out = '\0';
	return count;
}
