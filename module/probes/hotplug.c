// SPDX-License-Identifier: GPL-2.0
/* Makes up for the last switch of a CPU that goes offline, where tracepoints no longer fire. */
#include <linux/cpuhotplug.h>

#include <trace/events/cpuhp.h>

#include "probes.h"

/* The thread that stopped @cpu has parked itself, and nothing can wake it before @cpu returns. */
static void park_stopper(unsigned int cpu)
{
	struct kst_thread *thread = per_cpu(kst_running, cpu);
	struct task_struct *task = thread ? kst_threads_task(&kst.threads, kst_slot_of(thread)) :
					    NULL;
	struct kst_site site = { .id = KST_STACK_LOST };
	u64 now = kst_now();

	per_cpu(kst_running, cpu) = NULL;
	if (kst_active(KST_BLAME))
		kst_preemptors_offline(cpu, now);
	if (!task)
		return;

	if (kst_wants_stack(thread)) {
		kst_walk_task(kst_walk_scratch(), task);
		site = kst_walk_store(kst_walk_scratch());
	}
	WRITE_ONCE(thread->stack, site.id);
	WRITE_ONCE(thread->wchan, site.caller);
	kst_ledger_turn(kst_open_ledger(), thread, now, KST_SLEEP, KST_CPU);
}

/* In the thread that takes @cpu down, on another CPU. */
static void on_step(void *data, unsigned int cpu, int state, int step, int err)
{
	if (step != CPUHP_TEARDOWN_CPU || cpu_online(cpu))
		return;
	kst_probe_enter();
	park_stopper(cpu);
	kst_probe_exit();
}

static struct kst_hook hotplug_hooks[] = {
	KST_HOOK(cpuhp_exit, on_step),
};

struct kst_hooks kst_hotplug_hooks = KST_HOOKS(hotplug_hooks, true);
