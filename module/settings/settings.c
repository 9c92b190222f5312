// SPDX-License-Identifier: GPL-2.0
/* The settings, as module parameters. A write parses in full before it changes anything. */
#include <linux/module.h>
#include <linux/slab.h>

#include "base/config.h"
#include "base/context.h"
#include "base/error.h"
#include "base/memory.h"
#include "control/filter.h"
#include "control/freeze.h"
#include "control/window.h"
#include "probes/sampler.h"
#include "probes/spinlock.h"
#include "settings.h"
#include "status.h"

#define MIN_TABLE_SIZE 16
#define MAX_US 3600000000ul
/* Less than a page: sysfs cuts a longer write there, and the rest would come as another. */
#define MAX_VALUE_LEN 4000

static int apply_collect(const struct kst_setting *setting, const struct kst_value *value)
{
	/* Given to insmod: kst_settings_start() comes back to it. */
	if (!kst_ready)
		return 0;

	if (value->number)
		return kst_window_open(value->number, kst_status_freeze);
	kst_window_close(kst_status_freeze);
	return 0;
}

static int apply_pids(const struct kst_setting *setting, const struct kst_value *value)
{
	kst_filter_set_pids(value->data);
	return 0;
}

static int apply_cgroup(const struct kst_setting *setting, const struct kst_value *value)
{
	kst_filter_set_cgroup(value->data);
	return 0;
}

static int apply_events(const struct kst_setting *setting, const struct kst_value *value)
{
	return kst_sampler_set_sources(value->data);
}

static int apply_hz(const struct kst_setting *setting, const struct kst_value *value)
{
	return kst_sampler_set_hz(value->number);
}

static int apply_number(const struct kst_setting *setting, const struct kst_value *value)
{
	WRITE_ONCE(*setting->number, value->number);
	kst_window_set_min_us();
	return 0;
}

static int apply_freeze_us(const struct kst_setting *setting, const struct kst_value *value)
{
	kst_freeze_arm(
		(struct kst_threshold){ value->number * NSEC_PER_USEC, kst_freeze_over.causes });
	return 0;
}

static int apply_freeze_causes(const struct kst_setting *setting, const struct kst_value *value)
{
	kst_freeze_arm((struct kst_threshold){ kst_freeze_over.ns, value->number });
	return 0;
}

static int apply_freeze(const struct kst_setting *setting, const struct kst_value *value)
{
	return kst_freeze_set(value->number);
}

#define NUMBER(field, initial, from, to)                                  \
	.name = #field, .parse = kst_parse_number, .apply = apply_number, \
	.default_text = __stringify(initial), .value.number = initial,    \
	.number = &kst_config.field, .lowest = from, .highest = to

struct kst_setting kst_settings[KST_NR_SETTINGS] = {
	[KST_SET_COLLECT] = {
		.name = "collect",
		.parse = kst_parse_collect,
		.apply = apply_collect,
		.default_text = "none",
		.shapes_window = true,
	},
	[KST_SET_PIDS] = {
		.name = "pids",
		.parse = kst_parse_pids,
		.apply = apply_pids,
		.drop = kst_drop_pids,
		.default_text = "",
		.shapes_window = true,
	},
	[KST_SET_CGROUP] = {
		.name = "cgroup",
		.parse = kst_parse_cgroup,
		.apply = apply_cgroup,
		.drop = kst_drop_cgroup,
		.default_text = "",
		.shapes_window = true,
	},
	[KST_SET_MIN_US] = {
		NUMBER(min_us, 0, 0, MAX_US),
		.shapes_window = true,
	},
	[KST_SET_SAMPLE_EVENT] = {
		.name = "sample_event",
		.parse = kst_parse_sources,
		.apply = apply_events,
		.drop = kst_drop_sources,
		.default_text = "default",
		.shapes_window = true,
	},
	[KST_SET_SAMPLE_HZ] = {
		.name = "sample_hz",
		.parse = kst_parse_number,
		.apply = apply_hz,
		.default_text = __stringify(KST_DEFAULT_HZ),
		.shapes_window = true,
		.lowest = 1,
		.highest = KST_MAX_HZ,
	},
	[KST_SET_FUNCTIONS] = {
		.name = "functions",
		.parse = kst_parse_functions,
		.apply = kst_apply_functions,
		.drop = kst_drop_functions,
		.default_text = "",
	},
	[KST_SET_MAX_THREADS] = {
		NUMBER(max_threads, KST_DEFAULT_THREADS, MIN_TABLE_SIZE, KST_MAX_IDS),
	},
	[KST_SET_MAX_STACKS] = {
		NUMBER(max_stacks, KST_DEFAULT_STACKS, MIN_TABLE_SIZE, KST_MAX_IDS),
	},
	[KST_SET_TIMELINE_KB] = {
		NUMBER(timeline_kb, KST_DEFAULT_TIMELINE_KB, 4, SZ_1M),
	},
	[KST_SET_FREEZE_US] = {
		.name = "freeze_us",
		.parse = kst_parse_number,
		.apply = apply_freeze_us,
		.default_text = "0",
		.shapes_window = true,
		.highest = MAX_US,
	},
	[KST_SET_FREEZE_CAUSES] = {
		.name = "freeze_causes",
		.parse = kst_parse_causes,
		.apply = apply_freeze_causes,
		.default_text = "stalled",
		.shapes_window = true,
	},
	[KST_SET_FREEZE] = {
		.name = "freeze",
		.parse = kst_parse_number,
		.apply = apply_freeze,
		.shapes_window = true,
		.highest = 1,
	},
};

const char *kst_setting_text(const struct kst_setting *setting)
{
	/* A window that was being replaced stays closed if its successor fails to open. */
	if (setting == &kst_settings[KST_SET_COLLECT] && !kst_open_ledger())
		return setting->default_text;
	if (setting == &kst_settings[KST_SET_FREEZE])
		return kst_frozen_timeline() ? "1" : "0";
	return setting->value.text ?: setting->default_text;
}

void kst_value_free(const struct kst_setting *setting, struct kst_value *value)
{
	if (setting->drop)
		setting->drop(value->data);
	kfree(value->text);
	*value = (struct kst_value){};
}

static int change(struct kst_setting *setting, const char *text)
{
	struct kst_value value = {};
	char *copy;
	int err;

	err = kst_lease_check(setting);
	if (err)
		return err;

	if (text && strlen(text) > MAX_VALUE_LEN)
		return kst_fail(-E2BIG, "%s: longer than %d bytes", setting->name, MAX_VALUE_LEN);
	copy = kstrdup(text ?: "", GFP_KERNEL);
	if (!copy)
		return kst_fail(-ENOMEM, "no memory for the value");
	err = setting->parse(setting, strim(copy), &value) ?: setting->apply(setting, &value);
	kfree(copy);
	if (err) {
		kst_value_free(setting, &value);
		return err;
	}

	swap(setting->value, value);
	kst_lease_retire(setting, &value);
	return 0;
}

static int param_set(const char *text, const struct kernel_param *param)
{
	int err;

	mutex_lock(&kst_mutex);
	err = change(param->arg, text);
	mutex_unlock(&kst_mutex);
	return err;
}

static int param_get(char *buffer, const struct kernel_param *param)
{
	int length;

	mutex_lock(&kst_mutex);
	length = scnprintf(buffer, PAGE_SIZE, "%s\n", kst_setting_text(param->arg));
	mutex_unlock(&kst_mutex);
	return length;
}

/* Also called when loading fails. */
static void param_free(void *arg)
{
	struct kst_setting *setting = arg;

	kst_value_free(setting, &setting->value);
}

static const struct kernel_param_ops param_ops = {
	.set = param_set,
	.get = param_get,
	.free = param_free,
};

#define PARAMETER(name, id, description)                            \
	module_param_cb(name, &param_ops, &kst_settings[id], 0600); \
	MODULE_PARM_DESC(name, description)

PARAMETER(collect, KST_SET_COLLECT, "What to collect: opens a window, and none closes it");
PARAMETER(pids, KST_SET_PIDS, "Only these processes, their threads and their later children");
PARAMETER(cgroup, KST_SET_CGROUP, "Only this cgroup v2 path and those below it");
PARAMETER(min_us, KST_SET_MIN_US, "Shorter waits get no stack");
PARAMETER(sample_event, KST_SET_SAMPLE_EVENT, "Events to sample: by default cycles, or cpu-clock");
PARAMETER(sample_hz, KST_SET_SAMPLE_HZ, "Samples a second, of each event on each CPU");
PARAMETER(functions, KST_SET_FUNCTIONS, "Kernel functions that fire the func event");
PARAMETER(max_threads, KST_SET_MAX_THREADS, "Rows in the table of threads");
PARAMETER(max_stacks, KST_SET_MAX_STACKS, "Distinct stacks to keep");
PARAMETER(timeline_kb, KST_SET_TIMELINE_KB, "The size of the timeline's ring on each CPU");
PARAMETER(freeze_us, KST_SET_FREEZE_US, "A stall this long stops the timeline; 0 is never");
PARAMETER(freeze_causes, KST_SET_FREEZE_CAUSES, "The causes that count for freeze_us");
PARAMETER(freeze, KST_SET_FREEZE, "1 stops the timeline now, and 0 starts it again");

static int fit_default(enum kst_setting_id id, unsigned long number)
{
	char text[24];

	snprintf(text, sizeof(text), "%lu", number / kst_shrinkage());
	return kst_settings[id].value.text ? 0 : change(&kst_settings[id], text);
}

/* A few CPUs share what the other tables leave of 32 MiB. With many, each has under 1 MiB in all. */
static int fit_defaults(void)
{
	unsigned long timeline_kb =
		KST_LEAST_TIMELINE_KB + KST_SHARED_TIMELINE_KB / num_possible_cpus();

	return fit_default(KST_SET_MAX_THREADS, KST_DEFAULT_THREADS)	   ?:
		       fit_default(KST_SET_MAX_STACKS, KST_DEFAULT_STACKS) ?:
		       fit_default(KST_SET_TIMELINE_KB, timeline_kb);
}

/* Opens the window that insmod asked for, now that all the other settings are in. */
int kst_settings_start(void)
{
	struct kst_setting *collect = &kst_settings[KST_SET_COLLECT];

	/* First, so that no window sees its trial. */
	kst_spinlocks_check();
	return fit_defaults() ?: collect->apply(collect, &collect->value);
}
