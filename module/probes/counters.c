// SPDX-License-Identifier: GPL-2.0
/* Keeps a perf counter on every CPU. Offlining detaches it, so it is made anew each time. */
#include <linux/cpuhotplug.h>

#include "compat/perf.h"
#include "probes.h"

/* Under kst_mutex, which the hotplug callbacks must not take. */
static enum cpuhp_state hotplug_state;
static unsigned int hotplug_users;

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

static int cpu_arrives(unsigned int cpu, struct hlist_node *node)
{
	struct kst_counters *counters = hlist_entry(node, struct kst_counters, node);
	struct perf_event *event = create(counters, cpu);

	if (!IS_ERR(event)) {
		*per_cpu_ptr(counters->events, cpu) = event;
		return 0;
	}
	if (!READ_ONCE(counters->started))
		return PTR_ERR(event);
	/* Not a reason to keep the CPU from coming online. */
	kst_count(counters->lost);
	return 0;
}

static int cpu_leaves(unsigned int cpu, struct hlist_node *node)
{
	struct kst_counters *counters = hlist_entry(node, struct kst_counters, node);
	struct perf_event *event = xchg(per_cpu_ptr(counters->events, cpu), NULL);

	if (event)
		perf_event_release_kernel(event);
	return 0;
}

static int get_hotplug_state(void)
{
	if (!hotplug_users) {
		int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "kstall:online",
						    cpu_arrives, cpu_leaves);

		if (state < 0)
			return state;
		hotplug_state = state;
	}
	hotplug_users++;
	return 0;
}

static void put_hotplug_state(void)
{
	if (!--hotplug_users)
		cpuhp_remove_multi_state(hotplug_state);
}

int kst_counters_start(struct kst_counters *counters)
{
	int err;

	counters->attr.size = sizeof(counters->attr);
	counters->attr.pinned = 1;
	counters->events = alloc_percpu(struct perf_event *);
	if (!counters->events)
		return -ENOMEM;

	err = get_hotplug_state();
	if (err)
		goto free_events;
	err = cpuhp_state_add_instance(hotplug_state, &counters->node);
	if (err)
		goto put_state;

	WRITE_ONCE(counters->started, true);
	kst_nr_hooks++;
	return 0;

put_state:
	put_hotplug_state();
free_events:
	free_percpu(counters->events);
	return err;
}

/* No handler is running on return. Does nothing unless they were started. */
void kst_counters_stop(struct kst_counters *counters)
{
	if (!counters->started)
		return;
	cpuhp_state_remove_instance(hotplug_state, &counters->node);
	put_hotplug_state();
	free_percpu(counters->events);
	counters->started = false;
	kst_nr_hooks--;
}
