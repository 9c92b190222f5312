// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "account/blame.h"
#include "account/contention.h"
#include "account/hindsight.h"
#include "account/owners.h"
#include "base/clock.h"
#include "base/config.h"
#include "base/counts.h"
#include "base/error.h"
#include "causes.h"
#include "causes/limits.h"
#include "events/fields.h"
#include "features.h"
#include "filter.h"
#include "keeper.h"
#include "probes/sampler.h"
#include "threads/table.h"
#include "timeline.h"
#include "ustack/stream.h"
#include "window.h"

struct kst_window *kst_window;
LIST_HEAD(kst_windows);

static const struct {
	const char *name;
	unsigned long features;
	unsigned long tallies;
} words[KST_NR_COLLECT] = {
	[KST_COLLECT_THREADS] = { "threads", BIT(KST_LEDGER) },
	[KST_COLLECT_OFFCPU] = { "offcpu", BIT(KST_STACKS) | BIT(KST_WAKERS), BIT(KST_WAITS) },
	[KST_COLLECT_OFFWAKE] = { "offwake", BIT(KST_BLAME),
				  BIT(KST_WAITS) | BIT(KST_WAKES) | BIT(KST_PREEMPTORS) },
	[KST_COLLECT_LOCKS] = { "locks", BIT(KST_LOCKS),
				BIT(KST_LOCK_WAITS) | BIT(KST_SPILLED_LOCKS) | BIT(KST_HOLDERS) |
					BIT(KST_FUTEXES) },
	[KST_COLLECT_FAULTS] = { "faults", BIT(KST_FAULTS) },
	[KST_COLLECT_ONCPU] = { "oncpu", BIT(KST_SAMPLER), BIT(KST_SAMPLES) },
	[KST_COLLECT_USER] = { "user", BIT(KST_USER) },
	[KST_COLLECT_CAUSES] = { "causes", BIT(KST_OWNERSHIP) | BIT(KST_INTERRUPTS),
				 BIT(KST_CAUSES) | BIT(KST_OWNERS) | BIT(KST_DIRTIERS) },
	[KST_COLLECT_TIMELINE] = { "timeline", BIT(KST_TIMELINES) },
};

const char *kst_collect_name(enum kst_collect word)
{
	return words[word].name;
}

/* The words that this kernel can collect. */
unsigned long kst_collect_possible(void)
{
	unsigned long all = BIT(KST_NR_COLLECT) - 1;

	if (IS_ENABLED(CONFIG_PERF_EVENTS))
		return all;
	return all & ~(BIT(KST_COLLECT_FAULTS) | BIT(KST_COLLECT_ONCPU));
}

static void free_window(struct kst_window *window)
{
	if (!window)
		return;
	kst_stacks_put(window->stacks);
	kst_user_put(window->user);
	kst_objects_put(window->objects);
	list_del(&window->node);
	kst_timeline_free(window->ledger.timeline);
	kst_free(window->ledger.outliers);
	kst_ledger_destroy(&window->ledger);
	kfree(window);
}

static int add_timeline(struct kst_ledger *ledger)
{
	ledger->timeline = kst_timeline_new();
	if (!ledger->timeline || !ledger->tallies[KST_WAITS].entries)
		return ledger->timeline ? 0 : -ENOMEM;
	ledger->blames = BIT(KST_NR_BUCKETS) - BIT(KST_FIRST_REASON);
	ledger->outliers = kst_alloc(1, sizeof(*ledger->outliers));
	return ledger->outliers ? 0 : -ENOMEM;
}

static struct kst_window *alloc_window(unsigned long collect)
{
	struct kst_window *window = kzalloc(sizeof(*window), GFP_KERNEL);
	bool has_timeline = collect & BIT(KST_COLLECT_TIMELINE);
	unsigned long tallies = 0;

	if (!window)
		return NULL;

	list_add(&window->node, &kst_windows);
	window->collect = collect | BIT(KST_COLLECT_THREADS);
	if (has_timeline)
		window->collect |= BIT(KST_COLLECT_CAUSES);
	for (int i = 0; i < KST_NR_COLLECT; i++) {
		if (window->collect & BIT(i)) {
			window->features |= words[i].features;
			tallies |= words[i].tallies;
		}
	}
	/* A path can lead through any thread, and to the holder of a lock that is never released. */
	if (has_timeline && tallies & BIT(KST_WAITS))
		window->features |= BIT(KST_LOCKS);
	if (kst_ledger_init(&window->ledger, kst_config.max_threads, kst_config.max_stacks,
			    tallies) ||
	    (has_timeline && add_timeline(&window->ledger))) {
		free_window(window);
		return NULL;
	}
	return window;
}

/* An interrupt between reading the clock and storing it would blur the edge. */
static void set_start(struct kst_ledger *ledger)
{
	local_irq_disable();
	WRITE_ONCE(ledger->start, kst_now());
	if (ledger->timeline)
		kst_timeline_start(ledger->timeline, ledger->start);
	local_irq_enable();
}

static void set_end(struct kst_ledger *ledger)
{
	local_irq_disable();
	WRITE_ONCE(ledger->end, kst_now());
	/* A freeze may have come first. */
	if (ledger->timeline)
		cmpxchg(&ledger->timeline->end, KST_NEVER, ledger->end);
	local_irq_enable();
}

/* Replaces the last window. On failure its results stay. */
int kst_window_open(unsigned long collect, void (*closed)(void))
{
	struct kst_window *window = alloc_window(collect);
	int err;

	if (!window)
		return kst_fail(
			-ENOMEM,
			"no memory for the tables: lower max_threads, max_stacks or timeline_kb");

	/* Unless an event is in use, this lets the new window start with no stacks. */
	kst_window_close(closed);
	if (!kst_active(KST_LEDGER))
		kst_counts_reset();
	for (int i = 0; i < KST_NR_COUNTS; i++)
		window->counts_before[i] = kst_count_read(i);
	err = kst_features_get(window->features);
	if (err) {
		free_window(window);
		return err;
	}

	kst_window_discard();
	kst_window = window;
	if (kst_active(KST_DEPOT))
		window->stacks = kst_stacks_get_latest();
	window->user = kst_user_get(kst_user);
	if (kst_features_with_needs(window->features) & BIT(KST_OBJECTS))
		window->objects = kst_objects_get(kst_objects);
	kst_window_set_min_us();

	/* A probe that sees the ledger sees its tables. */
	smp_store_release(&kst_ledger, &window->ledger);
	kst_timeline_publish(KST_OF_WINDOW, window->ledger.timeline);
	synchronize_rcu();
	kst_filter_apply(false);
	if (window->user && kst_active(KST_STACKS))
		kst_user_settle();
	set_start(&window->ledger);
	window->opened_at = ktime_get_real_ns() - kst_since(window->ledger.start);
	kst_keeper_rearm();
	return 0;
}

/* What has to be known before @thread is booked up to @now. */
static void look_at(struct kst_thread *thread, struct task_struct *task, u64 now)
{
	if (kst_active(KST_LIMITS))
		kst_hindsight_queued(thread, task, now);
	if (thread->row >= KST_FIRST_ROW)
		kst_ledger->rows.row[thread->row].cgroup_id = kst_cgroup_id(task);
}

/* Gives @thread a row. Walker. */
void kst_window_join(struct kst_thread *thread, struct task_struct *task)
{
	u64 now = kst_now();

	look_at(thread, task, now);
	kst_ledger_join(kst_ledger, thread, now);
	if (kst_active(KST_LOCKS))
		kst_contention_join(thread);
}

/* Books who is behind the wait that @thread is in. With @last, its owner won't. */
static void book_unfinished(struct kst_ledger *ledger, struct kst_thread *thread,
			    struct task_struct *task, struct kst_interval so_far, u64 now,
			    bool last)
{
	if (kst_active(KST_LOCKS))
		kst_contention_unfinished(ledger, thread, now, last);
	if (kst_is_blocked(so_far.bucket) && READ_ONCE(thread->watched) &&
	    kst_active(KST_OWNERSHIP)) {
		preempt_disable();
		kst_owners_book(ledger, thread, so_far.why, now - so_far.ns, now, true);
		preempt_enable();
	}
	if (kst_is_queued(so_far.bucket) && kst_active(KST_LIMITS))
		so_far.why = kst_limits_why(thread, task, so_far.ns, now);
	if (kst_is_waiting(so_far.bucket))
		kst_blame_wait(ledger, thread, task, so_far.bucket, so_far.why, so_far.ns, now,
			       true);
}

/* Books @thread up to @now and takes its row away. Walker. */
void kst_window_leave(struct kst_thread *thread, struct task_struct *task, u64 now)
{
	look_at(thread, task, now);
	book_unfinished(kst_ledger, thread, task, kst_ledger_flush(kst_ledger, thread, now, true),
			now, true);
	WRITE_ONCE(thread->row, KST_NO_ROW);
}

static void leave(struct kst_thread *thread, struct task_struct *task, void *data)
{
	if (thread->row)
		kst_window_leave(thread, task, kst_ledger->end);
	else if (kst_ledger->timeline)
		look_at(thread, task, kst_ledger->end);
	WRITE_ONCE(thread->own_row, KST_NO_ROW);
}

void kst_window_close(void (*closed)(void))
{
	if (!kst_ledger)
		return;

	set_end(kst_ledger);
	kst_window->closed_at = kst_now();
	/* After this no fork takes a row, and no probe books past the end. */
	synchronize_rcu();
	kst_causes_find_owners();
	kst_stream_sleepers();
	kst_visit_threads(leave, NULL);
	if (kst_ledger->timeline)
		kst_timeline_finish(kst_ledger->timeline);
	WRITE_ONCE(kst_ledger, NULL);
	synchronize_rcu();
	kst_keeper_rearm();
	kst_window->sampled = kst_sampled;
	kst_features_put(kst_window->features);
	closed();
}

/* Frees the results of a closed window. */
void kst_window_discard(void)
{
	free_window(kst_window);
	kst_window = NULL;
	if (!kst_active(KST_DEPOT))
		kst_stacks_forget();
}

static void flush(struct kst_thread *thread, struct task_struct *task, void *now)
{
	if (!thread->row)
		return;
	look_at(thread, task, *(u64 *)now);
	kst_ledger_flush(kst_ledger, thread, *(u64 *)now, false);
	if (kst_active(KST_LOCKS))
		kst_contention_sync(thread);
}

/* Books every thread of an open window up to the present, for a reader. */
void kst_window_flush(void)
{
	u64 now = kst_now();

	if (kst_ledger)
		kst_visit_threads(flush, &now);
	kst_user_place();
}

static void peek(struct kst_thread *thread, struct task_struct *task, void *annex)
{
	struct kst_interval so_far = { .mark = READ_ONCE(thread->mark) };
	u64 now = kst_now();

	so_far.bucket = kst_mark_bucket(so_far.mark);
	so_far.ns = kst_wait_length(thread, now);
	so_far.why = kst_mark_why(thread, so_far.mark);
	if (thread->row)
		book_unfinished(annex, thread, task, so_far, now, false);
}

/* Books the waits that are going on in the open window to a reader's @annex. */
void kst_window_peek(struct kst_ledger *annex)
{
	if (annex->tallies[KST_OWNERS].entries)
		kst_causes_find_owners();
	kst_visit_threads(peek, annex);
}

void kst_window_set_min_us(void)
{
	if (kst_window)
		WRITE_ONCE(kst_window->ledger.min_ns, kst_config.min_us * NSEC_PER_USEC);
}

u64 kst_window_length(void)
{
	return kst_window ? (kst_window->closed_at ?: kst_now()) - kst_window->ledger.start : 0;
}

/* The events that the window's samples are of, or NULL if it has none. */
const struct kst_sources *kst_window_sampled(void)
{
	if (!kst_window || !(kst_window->collect & BIT(KST_COLLECT_ONCPU)))
		return NULL;
	return kst_ledger ? &kst_sampled : &kst_window->sampled;
}
