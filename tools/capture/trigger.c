// SPDX-License-Identifier: GPL-2.0
#include "capture/trigger.h"

#include <errno.h>
#include <string.h>

#include "capture/instance.h"
#include "util/message.h"

void trigger_set(const char *system, const char *event, const char *spec, const char *filter)
{
	char *trigger = g_strconcat("hist:", spec, filter ? " if " : NULL, filter, NULL);
	struct tracefs_instance *instance = instance_get();

	if (!tracefs_event_file_exists(instance, system, event, "hist"))
		die("%s:%s takes no hist trigger; use a kernel with CONFIG_HIST_TRIGGERS", system,
		    event);
	if (tracefs_event_file_append(instance, system, event, "trigger", trigger) < 0) {
		const char *cause = strerror(errno);
		char *logged = tracefs_error_last(instance);

		die("the kernel refused '%s': %s; run 'kstall doctor'", trigger,
		    logged ? strsep(&logged, "\n") : cause);
	}
	g_free(trigger);
}

char *trigger_read(const char *system, const char *event)
{
	char *text = tracefs_event_file_read(instance_get(), system, event, "hist", NULL);

	if (!text)
		die("cannot read the histogram of %s:%s: %s; run 'kstall doctor'", system, event,
		    strerror(errno));
	return text;
}
