// SPDX-License-Identifier: GPL-2.0
/* Parses the functions setting, and refuses what can't be probed safely. Under kst_mutex. */
#include <linux/ftrace.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "base/error.h"
#include "probes/func.h"
#include "settings.h"

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

/* A return hook on these would change the stack while they walk or switch it. */
static bool walks_stacks(const char *symbol)
{
	static const char *const prefixes[] = {
		"unwind_",    "stack_trace_", "arch_stack_walk", "rethook_",
		"kretprobe_", "orc_",	      "switch_to",
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (str_has_prefix(symbol + strspn(symbol, "_"), prefixes[i]))
			return true;
	return false;
}

/*
 * The kernel keeps its own kprobe events out of notrace code, which tracing
 * itself runs on. -EINVAL for such code.
 */
static int check_traceable(unsigned long address)
{
#ifdef CONFIG_DYNAMIC_FTRACE
	struct ftrace_ops ops = {};
	int err = ftrace_set_filter_ip(&ops, address, 0, 0);

	ftrace_free_filter(&ops);
	return err;
#else
	return 0;
#endif
}

/* Modules can't look symbols up, but a kprobe that is never armed does. */
static int locate(const char *symbol, unsigned long *address)
{
	struct kprobe probe = { .symbol_name = symbol, .flags = KPROBE_FLAG_DISABLED };
	int err = register_kprobe(&probe);

	if (err)
		return err;
	*address = (unsigned long)probe.addr;
	unregister_kprobe(&probe);
	return 0;
}

static int resolve(struct kst_function *function, const char *name)
{
	/* What GCC calls a whole function whose arguments it has changed. */
	static const char *const suffixes[] = {
		"", ".isra.0", ".constprop.0", ".constprop.0.isra.0", ".isra.0.constprop.0",
	};
	unsigned long address;
	int err = -ENOENT, traceable;

	for (unsigned int i = 0; i < ARRAY_SIZE(suffixes) && err == -ENOENT; i++) {
		snprintf(function->symbol, sizeof(function->symbol), "%s%s", name, suffixes[i]);
		err = locate(function->symbol, &address);
	}
	if (!IS_ENABLED(CONFIG_KRETPROBES))
		return kst_fail(-EOPNOTSUPP, "functions: this kernel has no CONFIG_KRETPROBES");
	traceable = err ? err : check_traceable(address);
	if (traceable == -ENOMEM)
		return kst_fail(-ENOMEM, "functions: no memory to probe %s", name);
	if (err == -ENOENT)
		return kst_fail(
			err,
			"functions: %s is unknown, inlined, or in a module that is not loaded; look in /proc/kallsyms",
			name);
	if (err)
		return kst_fail(
			err,
			"functions: the kernel forbids probes on %s, or it is not code; try its caller",
			name);
	if (within_module(address, THIS_MODULE) || walks_stacks(name) || traceable == -EINVAL)
		return kst_fail(
			-EINVAL,
			"functions: %s is notrace, or tracing itself runs on it; try its caller",
			name);
	return 0;
}

static int add_function(struct kst_functions *functions, const char *name)
{
	struct kst_function *function = &functions->function[functions->count];
	int err;

	if (name[strspn(name, NAME_BYTES)] || strlen(name) >= KST_FUNCTION_NAME_LEN)
		return kst_fail(-EINVAL, "functions: '%.40s' is not a name of up to %d characters",
				name, KST_FUNCTION_NAME_LEN - 1);
	if (functions->count == KST_MAX_FUNCTIONS)
		return kst_fail(-E2BIG, "functions: more than %d; name fewer", KST_MAX_FUNCTIONS);

	strscpy_pad(function->name, name, sizeof(function->name));
	err = resolve(function, name);
	if (err)
		return err;
	for (unsigned int i = 0; i < functions->count; i++)
		if (!strcmp(functions->function[i].symbol, function->symbol))
			return 0;
	functions->count++;
	return 0;
}

int kst_parse_functions(const struct kst_setting *setting, char *text, struct kst_value *value)
{
	size_t size = strlen(text) + 1, length = 0;
	struct kst_functions *functions;
	const char *name;

	if (!*text)
		return 0;

	functions = kzalloc(sizeof(*functions), GFP_KERNEL);
	value->data = functions;
	value->text = kzalloc(size, GFP_KERNEL);
	if (!functions || !value->text)
		return kst_fail(-ENOMEM, "no memory for the value");

	while ((name = kst_next_word(&text))) {
		int err = add_function(functions, name);

		if (err)
			return err;
	}
	for (unsigned int i = 0; i < functions->count; i++)
		length += scnprintf(value->text + length, size - length, "%s%s", i ? "," : "",
				    functions->function[i].name);
	return length ? 0 : kst_fail(-EINVAL, "functions: no name among the commas");
}

int kst_apply_functions(const struct kst_setting *setting, const struct kst_value *value)
{
	return kst_functions_set(value->data);
}

void kst_drop_functions(void *data)
{
	kfree(data);
}
