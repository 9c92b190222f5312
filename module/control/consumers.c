// SPDX-License-Identifier: GPL-2.0
/* Defines the trace events, and runs the features behind each while it has a consumer. */
#include <linux/cgroup.h>
#include <linux/trace_events.h>

#include "base/active.h"
#include "base/context.h"
#include "base/error.h"
#include "features.h"
#include "kstack/stacks.h"

static unsigned long features_of(struct trace_event_call *call);

/* Histograms and trace buffers keep ids for as long as they like. */
static void pin_depot(struct trace_event_call *call, int pins)
{
	if (!(kst_features_with_needs(features_of(call)) & BIT(KST_DEPOT)))
		return;
	atomic_add(pins, &kst_depot->pins);
	kst_depot->has_served_events = true;
}

static int add_consumer(struct trace_event_call *call, enum trace_reg type, void *data)
{
	int err;

	/* It fires inside a software counter's handler, where perf silently drops its own. */
	if (type != TRACE_REG_REGISTER && features_of(call) & BIT(KST_FAULT_TIMES))
		return kst_fail(-EOPNOTSUPP, "perf can't record the fault event: use trace-cmd");

	err = kst_features_get(features_of(call));
	if (err)
		return err;
	pin_depot(call, 1);
	err = trace_event_reg(call, type, data);
	if (!err)
		return 0;
	pin_depot(call, -1);
	kst_features_put(features_of(call));
	return kst_fail(err, "can't enable %s: %pe", trace_event_name(call), ERR_PTR(err));
}

/*
 * Called once for each tracefs instance that uses an event, and once for perf,
 * under event_mutex. A tracepoint's own regfunc would be too late to attach
 * probes: it runs under the lock that attaching takes.
 */
static int reg_with_features(struct trace_event_call *call, enum trace_reg type, void *data)
{
	int err;

	switch (type) {
	case TRACE_REG_REGISTER:
#ifdef CONFIG_PERF_EVENTS
	case TRACE_REG_PERF_REGISTER:
#endif
		mutex_lock(&kst_mutex);
		err = add_consumer(call, type, data);
		mutex_unlock(&kst_mutex);
		return err;
	case TRACE_REG_UNREGISTER:
#ifdef CONFIG_PERF_EVENTS
	case TRACE_REG_PERF_UNREGISTER:
#endif
		err = trace_event_reg(call, type, data);
		mutex_lock(&kst_mutex);
		pin_depot(call, -1);
		kst_features_put(features_of(call));
		mutex_unlock(&kst_mutex);
		return err;
	default:
		return trace_event_reg(call, type, data);
	}
}

/* TRACE_EVENT() has no way to name another function for its class. */
#define trace_event_reg reg_with_features
#define CREATE_TRACE_POINTS
#include "events/events.h"

/* One more reading of the list, for the needs alone. They are those of an event's cut twin too. */
#undef TRACE_EVENT
#define TRACE_EVENT(...)
#undef KST_EVENT_NEEDS
#define KST_EVENT_NEEDS(event, needs) \
	(features |= str_has_prefix(trace_event_name(call), #event) ? (needs) : 0)

static unsigned long features_of(struct trace_event_call *call)
{
	unsigned long features = 0;

#include "events/list.h"
	return features;
}
