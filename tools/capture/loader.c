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

enum installation loader_find(void)
{
	struct kmod_module *module = find_installed();

	if (!module)
		return MODULE_ABSENT;
	kmod_module_unref(module);
	return MODULE_INSTALLED;
}

static const char *fix_for(int error)
{
	if (error == EPERM || error == EKEYREJECTED || error == ENOKEY)
		return "under Secure Boot or lockdown, sign it with a key that the kernel trusts";
	return "dmesg has the kernel's reason";
}

void loader_load(void)
{
	struct kmod_module *module = find_installed();
	int error;

	if (!module)
		die("the kstall module is neither loaded nor installed; run 'insmod kstall.ko'");
	error = kmod_module_probe_insert_module(module, 0, NULL, NULL, NULL, NULL);
	if (error)
		die("cannot load the kstall module: %s; %s", strerror(error < 0 ? -error : EINVAL),
		    fix_for(-error));
	kmod_module_unref(module);
	note("loaded the kstall module; 'rmmod kstall' removes it");
}
