// SPDX-License-Identifier: GPL-2.0
/* Takes a depot through the steps of core/sweep.h, and knows all who hold its ids. */
#include <linux/rcupdate.h>

#include "base/active.h"
#include "base/clock.h"
#include "base/kick.h"
#include "core/sweep.h"
#include "kstack/memo.h"
#include "sweeper.h"
#include "threads/table.h"
#include "timeline.h"
#include "ustack/frames.h"
#include "ustack/stream.h"
#include "window.h"

#define TWIN_SHAPE ((struct kst_shape){ .keys = 1, .sums = 1 })

/* Forks go on meanwhile. */
static void grace_period(void)
{
	kst_threads_make_room();
	synchronize_rcu();
}

/* Each process has stacks of its own, though those that run one program read the same. */
static void find_twins(struct kst_sweep *sweep)
{
	struct kst_tally firsts = {};

	if (kst_tally_init(&firsts, TWIN_SHAPE, 4 * sweep->depot->end))
		return;
	for (u32 id = KST_FIRST_STACK; id < sweep->depot->end; id++) {
		u64 likeness = kst_user_likeness(kst_user, id);
		atomic64_t *first = likeness ? kst_tally_find(&firsts, TWIN_SHAPE, &likeness) :
					       NULL;

		kst_relax(id);
		if (first && atomic64_read(first))
			kst_sweep_twin(sweep, id, atomic64_read(first));
		else if (first)
			atomic64_set(first, id);
	}
	kst_tally_destroy(&firsts);
}

static void pardon_kernel(struct kst_thread *thread, struct task_struct *task, void *sweep)
{
	const struct kst_history *history = thread->history;

	kst_sweep_pardon(sweep, READ_ONCE(thread->waker_stack));
	/* An id passes from there to the history, so look in that order. */
	kst_sweep_pardon(sweep, smp_load_acquire(&thread->stack));
	for (unsigned int i = 0; history && i < ARRAY_SIZE(history->last_stack); i++)
		kst_sweep_pardon(sweep, READ_ONCE(history->last_stack[i]));
}

static void pardon_user(struct kst_thread *thread, struct task_struct *task, void *sweep)
{
	kst_sweep_pardon(sweep, READ_ONCE(thread->user));
	kst_sweep_pardon(sweep, READ_ONCE(thread->waker_user));
}

/* While there are listeners, the depot outlasts the windows that have used it. */
static void pardon_timelines(struct kst_sweep *sweep)
{
	const struct kst_window *window;

	list_for_each_entry(window, &kst_windows, node) {
		if (!window->stacks || &window->stacks->depot != sweep->depot)
			continue;
		if (&window->ledger != sweep->ledger)
			kst_sweep_spare(sweep, &window->ledger);
		if (window->ledger.timeline)
			kst_timeline_pardon(window->ledger.timeline, sweep);
	}
	if (kst_timelines[KST_OF_LISTENERS])
		kst_timeline_pardon(kst_timelines[KST_OF_LISTENERS], sweep);
}

static void evict(struct kst_sweep *sweep)
{
	/* A probe that has just found a stack may yet remember it. */
	grace_period();
	if (sweep->user)
		kst_user_forget_guesses();
	else
		kst_memos_forget();
	grace_period();
	kst_visit_threads(sweep->user ? pardon_user : pardon_kernel, sweep);
	grace_period();
	if (!sweep->user)
		pardon_timelines(sweep);
	kst_sweep_rewrite(sweep);
	if (sweep->user)
		kst_user_free(sweep);
	else
		kst_stacks_free(sweep);
}

static bool is_pinned(const struct kst_depot *depot)
{
	return atomic_read(&depot->pins) ||
	       (depot->has_served_events && !kst_active(KST_LISTENING));
}

static void sweep_depot(struct kst_sweep sweep)
{
	if (!kst_depot_wants_sweep(sweep.depot, kst_now()))
		return;
	/* The tool has the ids of user stacks in the copies that it has taken. */
	if (!is_pinned(sweep.depot) && !(sweep.user && kst_streaming()) &&
	    !kst_sweep_begin(&sweep)) {
		if (sweep.user)
			find_twins(&sweep);
		if (kst_sweep_doom(&sweep))
			evict(&sweep);
	}
	kst_sweep_end(&sweep);
	kst_depot_swept(sweep.depot, kst_now());
	if (kst_depot_wants_sweep(sweep.depot, kst_now()))
		kst_kick_janitor();
}

void kst_sweep_depots(struct kst_ledger *ledger, kst_gone_fn *is_gone)
{
	static struct kst_ledger none;

	ledger = ledger ?: &none;
	if (kst_active(KST_USER))
		sweep_depot((struct kst_sweep){ ledger, &kst_user->depot, true, is_gone });
	if (kst_active(KST_DEPOT))
		sweep_depot((struct kst_sweep){ ledger, kst_depot, false, is_gone });
}
