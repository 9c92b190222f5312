// SPDX-License-Identifier: GPL-2.0
/* Attaches probes to the kernel's tracepoints by name, since few are exported. */
#include <linux/kprobes.h>

#include "error.h"
#include "hooks.h"

unsigned int kst_nr_hooks;

static void match(struct tracepoint *tracepoint, void *data)
{
	struct kst_hook *wanted = data;

	if (!strcmp(tracepoint->name, wanted->name))
		wanted->tracepoint = tracepoint;
}

static struct tracepoint *find(const char *name)
{
	struct kst_hook wanted = { .name = name };

	for_each_kernel_tracepoint(match, &wanted);
	return wanted.tracepoint;
}

bool kst_tracepoint_exists(const char *name)
{
	return find(name);
}

/* In the set's order, which lists the end of a bracket before its beginning. */
int kst_hooks_attach(struct kst_hooks *set)
{
	for (struct kst_hook *hook = set->hooks; hook < set->hooks + set->count; hook++) {
		struct tracepoint *tracepoint = find(hook->name);
		int err;

		if (!tracepoint && set->optional)
			continue;
		err = tracepoint ? tracepoint_probe_register(tracepoint, hook->probe, NULL) :
				   -ENOENT;
		if (err) {
			kst_hooks_detach(set);
			return kst_fail(err, "can't attach to the tracepoint %s: %pe", hook->name,
					ERR_PTR(err));
		}
		hook->tracepoint = tracepoint;
		kst_nr_hooks++;
	}
	return 0;
}

/* Probes may still be running on return; tracepoint_synchronize_unregister() waits for them. */
void kst_hooks_detach(struct kst_hooks *set)
{
	for (int i = set->count - 1; i >= 0; i--) {
		struct kst_hook *hook = &set->hooks[i];

		if (!hook->tracepoint)
			continue;
		tracepoint_probe_unregister(hook->tracepoint, hook->probe, NULL);
		hook->tracepoint = NULL;
		kst_nr_hooks--;
	}
}

int kst_kprobe_attach(struct kprobe *probe, const char *function,
		      int (*handler)(struct kprobe *probe, struct pt_regs *regs))
{
	int err;

	*probe = (struct kprobe){ .symbol_name = function, .pre_handler = handler };
	err = register_kprobe(probe);
	if (err)
		probe->pre_handler = NULL;
	else
		kst_nr_hooks++;
	return err;
}

/* No handler is running on return. Does nothing unless it is attached. */
void kst_kprobe_detach(struct kprobe *probe)
{
	if (!probe->pre_handler)
		return;
	unregister_kprobe(probe);
	probe->pre_handler = NULL;
	kst_nr_hooks--;
}
