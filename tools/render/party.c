// SPDX-License-Identifier: GPL-2.0
#include "render/party.h"

#include "util/text.h"

#define MAX_NAME 32

struct party_label format_party(struct party party)
{
	char *name = text_shorten(g_strdup(party.comm), MAX_NAME);
	struct party_label label;

	if (party.pid)
		g_snprintf(label.text, sizeof(label.text), "%s (pid %llu)", name, party.pid);
	else
		g_strlcpy(label.text, name, sizeof(label.text));
	g_free(name);
	return label;
}

struct json_object *json_set_party(struct json_object *object, const char *key, struct party party)
{
	if (!party.comm) {
		json_set_string(object, key, NULL);
		return NULL;
	}
	object = json_set_object(object, key);
	json_set_u64(object, "pid", party.pid);
	json_set_string(object, "comm", party.comm);
	return object;
}
