// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps a perf counter on every CPU. Offlining detaches it, so it is made anew
 * each time. A worker does that: making or releasing a software counter takes
 * the hotplug lock, which would deadlock in a hotplug callback.
 */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>

#include "compat/perf.h"
#include "counters.h"
#include "hooks.h"

/* The started ones. Changing the list takes kst_mutex as well. */
static LIST_HEAD(sets);
static DEFINE_MUTEX(sets_mutex);

static enum cpuhp_state hotplug_state;
/* CPUs that the worker has yet to see. */
static struct cpumask arrived;

/* A hybrid x86 takes raw events only for its big cores, unless they name the other PMU. */
static u32 pmu_type_of(unsigned int cpu)
{
	struct perf_event_attr attr = { PERF_TYPE_HARDWARE, sizeof(attr), .disabled = 1 };
	struct perf_event *event = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);
	u32 type;

	if (IS_ERR(event))
		return PERF_TYPE_RAW;
	type = kst_counter_pmu_type(event);
	perf_event_release_kernel(event);
	return type;
}

/* For a generic event, perf itself finds the PMU that @cpu belongs to. */
static struct perf_event *create(struct kst_counters *counters, unsigned int cpu)
{
	struct perf_event_attr attr = counters->attr;
	struct perf_event *event;

	if (attr.type == PERF_TYPE_RAW)
		attr.type = pmu_type_of(cpu);
	event = perf_event_create_kernel_counter(&attr, cpu, NULL, counters->handler, counters);
	if (!IS_ERR(event) && kst_counter_is_stuck(event)) {
		perf_event_release_kernel(event);
		return ERR_PTR(-ENOSPC);
	}
	return event;
}

/* If not, it is offline, on its way there, or will get its counters from the worker. */
static bool is_settled(unsigned int cpu)
{
	return cpu_active(cpu) && !cpumask_test_cpu(cpu, &arrived);
}

static void release(struct kst_counters *counters, unsigned int cpu)
{
	struct perf_event *event = xchg(per_cpu_ptr(counters->events, cpu), NULL);

	if (event)
		perf_event_release_kernel(event);
}

static int renew(struct kst_counters *counters, unsigned int cpu)
{
	struct perf_event *event;

	release(counters, cpu);
	if (!is_settled(cpu))
		return 0;
	event = create(counters, cpu);
	if (IS_ERR(event))
		return is_settled(cpu) ? PTR_ERR(event) : 0;
	*per_cpu_ptr(counters->events, cpu) = event;
	return 0;
}

static void welcome_cpus(struct work_struct *work)
{
	struct kst_counters *counters;
	unsigned int cpu;

	/* Wait for the end of the hotplug that asked for this. */
	cpus_read_lock();
	cpus_read_unlock();

	mutex_lock(&sets_mutex);
	for_each_cpu_and(cpu, &arrived, cpu_active_mask) {
		cpumask_clear_cpu(cpu, &arrived);
		list_for_each_entry(counters, &sets, node)
			if (renew(counters, cpu))
				kst_count(counters->lost);
	}
	mutex_unlock(&sets_mutex);
}

static DECLARE_WORK(welcome, welcome_cpus);

static int cpu_arrives(unsigned int cpu)
{
	cpumask_set_cpu(cpu, &arrived);
	schedule_work(&welcome);
	return 0;
}

static int watch_cpus(void)
{
	int state;

	cpumask_clear(&arrived);
	state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "kstall:online", cpu_arrives, NULL);
	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

int kst_counters_start(struct kst_counters *counters)
{
	unsigned int cpu;
	int err;

	counters->attr.size = sizeof(counters->attr);
	counters->attr.pinned = 1;
	counters->events = alloc_percpu(struct perf_event *);
	if (!counters->events)
		return -ENOMEM;
	err = list_empty(&sets) ? watch_cpus() : 0;
	if (err) {
		free_percpu(counters->events);
		return err;
	}
	counters->started = true;
	kst_nr_hooks++;

	mutex_lock(&sets_mutex);
	list_add(&counters->node, &sets);
	for_each_online_cpu(cpu)
		err = err ?: renew(counters, cpu);
	mutex_unlock(&sets_mutex);

	if (err)
		kst_counters_stop(counters);
	return err;
}

/* No handler is running on return. Does nothing unless they were started. */
void kst_counters_stop(struct kst_counters *counters)
{
	unsigned int cpu;

	if (!counters->started)
		return;
	mutex_lock(&sets_mutex);
	list_del(&counters->node);
	mutex_unlock(&sets_mutex);

	for_each_possible_cpu(cpu)
		release(counters, cpu);
	free_percpu(counters->events);
	if (list_empty(&sets)) {
		cpuhp_remove_state_nocalls(hotplug_state);
		cancel_work_sync(&welcome);
	}
	counters->started = false;
	kst_nr_hooks--;
}
