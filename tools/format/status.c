// SPDX-License-Identifier: GPL-2.0
#include "format/status.h"

#include <string.h>

#include "util/text.h"

struct status *status_new(void)
{
	return g_new0(struct status, 1);
}

void status_free(struct status *status)
{
	for (size_t i = 0; i < status->nr_entries; i++) {
		g_free(status->entries[i].key);
		g_free(status->entries[i].value);
	}
	g_free(status->entries);
	g_free(status);
}

bool status_add_line(struct status *status, const char *line)
{
	const char *colon = strchr(line, ':');

	if (!colon)
		return false;
	if (status->nr_entries == status->capacity) {
		status->capacity = status->capacity * 2 + 32;
		status->entries = g_renew(struct status_entry, status->entries, status->capacity);
	}
	status->entries[status->nr_entries++] = (struct status_entry){
		.key = text_clean(g_strndup(line, colon - line)),
		.value = text_clean(g_strchug(g_strdup(colon + 1))),
	};
	return true;
}

struct status *status_parse(char *text)
{
	struct status *status = status_new();
	const char *line;

	while ((line = text_next_line(&text)))
		status_add_line(status, line);
	return status;
}

const char *status_get(const struct status *status, const char *key)
{
	for (size_t i = 0; i < status->nr_entries; i++)
		if (!strcmp(status->entries[i].key, key) && *status->entries[i].value)
			return status->entries[i].value;
	return NULL;
}

u64 status_get_u64(const struct status *status, const char *key)
{
	u64 value = 0;

	text_to_u64(status_get(status, key) ?: "", &value);
	return value;
}
