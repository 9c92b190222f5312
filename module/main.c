// SPDX-License-Identifier: GPL-2.0
/* Loading and unloading. Neither leaves a probe attached or takes memory for tables. */
#include <linux/module.h>

#include <kstall/snapshot.h>

#include "account/alarms.h"
#include "base/context.h"
#include "base/error.h"
#include "base/kick.h"
#include "base/memory.h"
#include "causes/frames.h"
#include "control/causes.h"
#include "control/janitor.h"
#include "control/window.h"
#include "kstack/text.h"
#include "settings/settings.h"
#include "tables/debugfs.h"

/* Nothing is in use, since every user pins the module. */
static void teardown(void)
{
	mutex_lock(&kst_mutex);
	kst_ready = false;
	kst_window_discard();
	mutex_unlock(&kst_mutex);

	kst_alarms_exit();
	kst_kick_exit();
	kst_stacks_exit();
	WARN(kst_memory_used(), "kstall: leaked %zu bytes\n", kst_memory_used());
}

static int __init kstall_init(void)
{
	int err;

	kst_kick_init(kst_janitor_round, kst_causes_search_later);
	kst_text_init();
	kst_frames_init();
	err = kst_stacks_init();
	if (err)
		return err;

	mutex_lock(&kst_mutex);
	kst_ready = true;
	err = kst_settings_start();
	mutex_unlock(&kst_mutex);
	if (err) {
		pr_err("kstall: %s\n", kst_last_error());
		teardown();
		return err;
	}

	kst_debugfs_init();
	return 0;
}

static void __exit kstall_exit(void)
{
	kst_debugfs_exit();
	teardown();
}

module_init(kstall_init);
module_exit(kstall_exit);

MODULE_DESCRIPTION("Accounts for where threads' time goes, and who causes it");
MODULE_LICENSE("GPL");
MODULE_VERSION(KST_VERSION);
