// SPDX-License-Identifier: GPL-2.0
/* Starts each feature for its first user, and stops it after its last. */
#include <linux/module.h>

#include "account/contention.h"
#include "account/episodes.h"
#include "account/faults.h"
#include "account/interrupts.h"
#include "account/owners.h"
#include "account/preemptors.h"
#include "account/totals.h"
#include "account/wakers.h"
#include "base/context.h"
#include "base/objects.h"
#include "causes.h"
#include "features.h"
#include "keeper.h"
#include "listening.h"
#include "probes/block.h"
#include "probes/fault.h"
#include "probes/func.h"
#include "probes/hooks.h"
#include "probes/runqueue.h"
#include "probes/sampler.h"
#include "tracker.h"
#include "ustack/user.h"

struct feature {
	unsigned long needs;
	/* Attached between its start and its stop, and idle unless its bit is set. */
	struct kst_hooks *hooks;
	/* Before the feature's bit is set. On failure it leaves nothing behind. */
	int (*start)(void);
	/* Once every probe sees the bit. */
	void (*started)(void);
	/* Once no probe sees the bit any more. */
	void (*stop)(void);
};

static const struct feature features[KST_NR_FEATURES] = {
	[KST_LEDGER] = {
		.start = kst_tracker_start,
		.started = kst_tracker_settle,
		.stop = kst_tracker_stop,
	},
	[KST_DEPOT] = {
		.start = kst_depot_start,
		.started = kst_depot_started,
		.stop = kst_depot_stop,
	},
	[KST_OBJECTS] = {
		.needs = BIT(KST_LEDGER),
		.start = kst_objects_start,
		.stop = kst_objects_stop,
	},
	[KST_LIMITS] = {
		.needs = BIT(KST_OBJECTS),
		.hooks = &kst_migrate_hooks,
		.start = kst_quota_start,
		.started = kst_causes_settle,
		.stop = kst_causes_stop_limits,
	},
	[KST_REASONS] = {
		/* The depot has the names of locks. */
		.needs = BIT(KST_LIMITS) | BIT(KST_DEPOT),
		.start = kst_bio_probes_start,
		.started = kst_causes_settle,
		.stop = kst_causes_stop_reasons,
	},
	[KST_OWNERSHIP] = {
		.needs = BIT(KST_REASONS),
		.hooks = &kst_dirty_hooks,
		.start = kst_owners_start,
		.stop = kst_owners_stop,
	},
	[KST_INTERRUPTS] = {
		.needs = BIT(KST_OBJECTS),
		.hooks = &kst_irq_hooks,
		.start = kst_interrupts_start,
		.stop = kst_interrupts_stop,
	},
	/* A stack at every switch. */
	[KST_STACKS] = {
		.needs = BIT(KST_LEDGER) | BIT(KST_DEPOT),
		.start = kst_stacks_start,
		.started = kst_tracker_settle,
		.stop = kst_tracker_stop_stacks,
	},
	[KST_EVERY_STACK] = {
		.needs = BIT(KST_STACKS),
		.started = kst_tracker_settle,
	},
	[KST_WAKERS] = {
		.needs = BIT(KST_LEDGER),
		.stop = kst_wakers_stop,
	},
	[KST_BLAME] = {
		/* Nobody is to blame for the time that a limit holds a thread. */
		.needs = BIT(KST_STACKS) | BIT(KST_WAKERS) | BIT(KST_LIMITS),
		.start = kst_preemptors_start,
		.started = kst_preemptors_started,
		.stop = kst_preemptors_stop,
	},
	[KST_LOCKS] = {
		/* A holder need not be selected. */
		.needs = BIT(KST_EVERY_STACK) | BIT(KST_WAKERS),
		.start = kst_contention_start,
		.started = kst_contention_started,
		.stop = kst_contention_stop,
	},
	[KST_FAULTS] = {
		.needs = BIT(KST_LEDGER),
		.start = kst_faults_start,
		.stop = kst_faults_stop,
	},
	[KST_RUNQ_LENGTHS] = {
		.needs = BIT(KST_LEDGER),
		.start = kst_runq_start,
		.started = kst_runq_settle,
		.stop = kst_runq_stop,
	},
	[KST_SAMPLER] = {
		.needs = BIT(KST_LEDGER) | BIT(KST_DEPOT),
		.start = kst_sampler_start,
		.stop = kst_sampler_stop,
	},
	[KST_FAULT_TIMES] = {
		.needs = BIT(KST_FAULTS),
		.start = kst_fault_times_start,
		.stop = kst_fault_times_stop,
	},
	[KST_EPISODES] = {
		.needs = BIT(KST_LEDGER),
		.start = kst_episodes_start,
		.stop = kst_episodes_stop,
	},
#ifdef CONFIG_BLOCK
	[KST_BLOCK_IO] = {
		.needs = BIT(KST_LEDGER),
		.start = kst_block_start,
		.stop = kst_block_stop,
	},
#endif
	[KST_FUNCTIONS] = {
		.needs = BIT(KST_LEDGER),
		.start = kst_functions_start,
		.stop = kst_functions_stop,
	},
	/* Only a window uses it, so each has user stacks of its own. */
	[KST_USER] = {
		.needs = BIT(KST_LEDGER),
		.start = kst_user_start,
		.stop = kst_user_stop,
	},
	[KST_TIMELINES] = {
		.needs = BIT(KST_OWNERSHIP) | BIT(KST_INTERRUPTS),
		.start = kst_keeper_start,
		.stop = kst_keeper_stop,
	},
	[KST_LISTENING] = {
		.needs = BIT(KST_TIMELINES) | BIT(KST_LOCKS),
		.start = kst_listening_start,
		.started = kst_listening_started,
		.stop = kst_listening_stop,
	},
	[KST_TOTALS] = {
		.needs = BIT(KST_LISTENING),
		.start = kst_totals_start,
		.stop = kst_totals_stop,
	},
};

static unsigned int users[KST_NR_FEATURES];

unsigned long kst_features_with_needs(unsigned long set)
{
	for (int i = KST_NR_FEATURES - 1; i >= 0; i--)
		if (set & BIT(i))
			set |= features[i].needs;
	return set;
}

static void stop(const struct feature *feature)
{
	if (feature->hooks) {
		kst_hooks_detach(feature->hooks);
		tracepoint_synchronize_unregister();
	}
	if (feature->stop)
		feature->stop();
}

static int start(const struct feature *feature)
{
	int err = feature->start ? feature->start() : 0;

	if (err || !feature->hooks)
		return err;
	err = kst_hooks_attach(feature->hooks);
	if (err)
		stop(feature);
	return err;
}

static void release(unsigned long set)
{
	unsigned long unused = 0;

	for (int i = 0; i < KST_NR_FEATURES; i++)
		if (set & BIT(i) && !--users[i])
			unused |= BIT(i);

	if (unused) {
		WRITE_ONCE(kst_features, kst_features & ~unused);
		synchronize_rcu();
	}
	for (int i = KST_NR_FEATURES - 1; i >= 0; i--)
		if (unused & BIT(i))
			stop(&features[i]);
	module_put(THIS_MODULE);
}

/* Pins the module too, since the kernel would unload it under a live trigger. */
int kst_features_get(unsigned long set)
{
	unsigned long fresh = 0;
	void (*started)(void) = NULL;

	lockdep_assert_held(&kst_mutex);
	if (!kst_ready || !try_module_get(THIS_MODULE))
		return -EBUSY;

	set = kst_features_with_needs(set);
	for (int i = 0; i < KST_NR_FEATURES; i++) {
		if (!(set & BIT(i)))
			continue;
		if (!users[i]) {
			int err = start(&features[i]);

			if (err) {
				release(set & (BIT(i) - 1));
				return err;
			}
			fresh |= BIT(i);
		}
		users[i]++;
	}
	if (!fresh)
		return 0;

	/* A probe that sees a bit sees what its feature set up. */
	smp_store_release(&kst_features, kst_features | fresh);
	/* A user waits for this, and attaching has just interrupted every CPU anyway. */
	synchronize_rcu_expedited();
	for (int i = 0; i < KST_NR_FEATURES; i++) {
		/* Neighbours share a pass over the threads. */
		if (!(fresh & BIT(i)) || !features[i].started || features[i].started == started)
			continue;
		started = features[i].started;
		started();
	}
	return 0;
}

void kst_features_put(unsigned long set)
{
	lockdep_assert_held(&kst_mutex);
	release(kst_features_with_needs(set));
}
