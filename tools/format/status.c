// SPDX-License-Identifier: GPL-2.0
#include "format/snapshot.h"

struct status *status_parse(const char *text)
{
	size_t room = 2; /* the last line, and the end */
	struct status *status, *entry;
	char *cursor, *line;

	for (const char *at = text; *at; at++)
		room += *at == '\r' || *at == '\n';
	entry = status = g_malloc0(room * sizeof(*status) + strlen(text) + 1);
	cursor = memcpy(status + room, text, strlen(text) + 1);
	while ((line = text_next_line(&cursor))) {
		char *key = strsep(&line, ":");

		if (line)
			*entry++ = (struct status){ text_clean(key), text_clean(g_strchug(line)) };
	}
	return status;
}

const char *status_get(const struct status *status, const char *key)
{
	while (status->key && (strcmp(status->key, key) != 0 || !*status->value))
		status++;
	return status->value;
}

u64 status_get_u64(const struct status *status, const char *key)
{
	u64 value = 0;

	text_to_u64(status_get(status, key) ?: "", &value);
	return value;
}
