// SPDX-License-Identifier: GPL-2.0
#include <kstall/counts.h>

#include "analysis/why.h"

#define MISSING "missing_"
#define LOSS(id, key, meaning, setting) { key, meaning, setting },

static const struct loss {
	const char *key, *meaning, *setting;
} losses[] = { { "lost_mappings", "mappings went unseen, so user stacks may be short", NULL },
	       KST_COUNTS(LOSS) };

const char *describe_loss(const struct status *entry, const struct status *status)
{
	struct loss loss = { .meaning = g_str_has_prefix(entry->key, "lost_") ? entry->key : NULL };
	u64 count, size;

	for (size_t i = 0; i < ARRAY_SIZE(losses); i++)
		if (!strcmp(entry->key, losses[i].key))
			loss = losses[i];
	if (!loss.meaning || !text_to_u64(entry->value, &count) || !count)
		return NULL;
	if (!loss.setting)
		return text_of("%s %s", format_count(count).text, loss.meaning);
	size = status_get_u64(status, loss.setting);
	return text_of("%s %s; raise the module's %s%s", format_count(count).text, loss.meaning,
		       loss.setting, size ? text_of(" above %llu", size) : "");
}

void note_losses(const struct status *status)
{
	for (const struct status *entry = status; entry->key; entry++)
		if (describe_loss(entry, status))
			note("lost: %s", describe_loss(entry, status));
}

const char *blind_spot_name(const struct status *entry)
{
	return g_str_has_prefix(entry->key, MISSING) ? entry->key + strlen(MISSING) : NULL;
}

const char *describe_window(const struct status *status)
{
	u64 window_ns = status_get_u64(status, "window_us") * NSEC_PER_USEC;
	GString *text = arena_string(format_duration(window_ns).text);
	const char *kernel = status_get(status, "kernel");
	u64 cpus = status_get_u64(status, "cpus");

	if (!g_strcmp0(status_get(status, "window"), "open"))
		say(text, " so far");
	if (cpus)
		say(text, " on %llu CPU%s", cpus, plural(cpus));
	if (kernel)
		say(text, ", Linux %s %s", kernel, status_get(status, "arch") ?: "");
	return g_strchomp(text->str);
}
