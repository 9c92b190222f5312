// SPDX-License-Identifier: GPL-2.0
/* Finds and loads the installed module. */
#include <libkmod.h>

#include "capture/capture.h"

/* NULL unless modprobe would find it. */
static struct kmod_module *find_installed(void)
{
	struct kmod_ctx *context = kmod_new(NULL, NULL);
	struct kmod_module *module = NULL;
	struct kmod_list *matches = NULL;

	if (!context)
		return NULL;
	kmod_set_log_priority(context, 0);
	if (!kmod_module_new_from_lookup(context, MODULE_NAME, &matches) && matches)
		module = kmod_module_get_module(matches);
	kmod_module_unref_list(matches);
	kmod_unref(context);
	return module;
}

bool loader_finds(void)
{
	struct kmod_module *module = find_installed();

	kmod_module_unref(module);
	return module;
}

int loader_load(void)
{
	struct kmod_module *module = find_installed();
	int error = kmod_module_probe_insert_module(module, 0, NULL, NULL, NULL, NULL);

	kmod_module_unref(module);
	return error > 0 ? EINVAL : -error;
}
