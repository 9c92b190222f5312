// SPDX-License-Identifier: GPL-2.0
/* Makes up for the last switch of a CPU that goes offline, where tracepoints no longer fire. */
#include <linux/cpuhotplug.h>

#include <trace/events/cpuhp.h>

#include "account/tracking.h"
#include "base/context.h"
#include "hooks.h"

/* In the thread that takes @cpu down, on another CPU. */
static void on_step(void *data, unsigned int cpu, int state, int step, int err)
{
	if (step != CPUHP_TEARDOWN_CPU || cpu_online(cpu))
		return;
	kst_probe_enter();
	kst_park_stopper(cpu);
	kst_probe_exit();
}

static struct kst_hook hotplug_hooks[] = {
	KST_HOOK(cpuhp_exit, on_step),
};

struct kst_hooks kst_hotplug_hooks = KST_HOOKS(hotplug_hooks, true);
