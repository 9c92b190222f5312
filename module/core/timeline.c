// SPDX-License-Identifier: GPL-2.0
/* Process context. */
#include "order.h"
#include "timeline.h"

static u64 by_thread(const void *record)
{
	const struct kst_stretch *stretch = record;

	return (u64)stretch->is_naming << KST_PID_BITS | stretch->pid;
}

static u64 by_time(const void *record)
{
	const struct kst_stretch *stretch = record;

	return (stretch->is_naming ? kst_to(stretch) : kst_from(stretch)) << 1 |
	       stretch->is_glimpse;
}

static u64 longest_first(const void *record)
{
	const struct kst_stretch *stretch = record;

	return stretch->is_naming ? U64_MAX : ~kst_length(stretch);
}

static int order(u64 (*key)(const void *record), const void *a, const void *b)
{
	return (key(a) > key(b)) - (key(a) < key(b));
}

static int compare(const void *a, const void *b)
{
	cond_resched();
	return order(by_thread, a, b) ?: order(by_time, a, b) ?: order(longest_first, a, b);
}

static void put_in_order(union kst_record *records, size_t count)
{
	void *scratch = kst_order_scratch(count, sizeof(*records));

	/* A machine that is out of memory is what many have come to look at. */
	if (!scratch) {
		sort(records, count, sizeof(*records), compare, NULL);
		return;
	}
	kst_order_by(records, count, sizeof(*records), longest_first, scratch);
	kst_order_by(records, count, sizeof(*records), by_time, scratch);
	kst_order_by(records, count, sizeof(*records), by_thread, scratch);
	kst_free(scratch);
}

/* Cuts off what @before has covered. False if nothing is left. */
static bool trim(struct kst_stretch *stretch, const struct kst_stretch *before)
{
	if (stretch->pid != before->pid || stretch->is_naming != before->is_naming)
		return true;
	if (kst_to(stretch) <= kst_to(before))
		return false;
	if (!stretch->is_naming && kst_from(stretch) < kst_to(before))
		stretch->ns = kst_to(stretch) - kst_to(before);
	return true;
}

static bool is_timeout_before(const struct kst_stretch *wait, const struct kst_stretch *last)
{
	return last && wait->pid == last->pid && kst_is_by_interrupt(wait->ending) &&
	       kst_cause_has_address(kst_stretch_cause(wait)) && wait->what >> 8 == last->what >> 8;
}

/* Timeouts on a futex that a thread ends at last were one wait for that thread, as the sums have it. */
static void join_timeouts(struct kst_excerpt *excerpt)
{
	const struct kst_stretch *last = NULL;

	for (size_t i = excerpt->nr_stretches; i--;) {
		struct kst_stretch *wait = &excerpt->records[i].stretch;

		kst_relax(i);
		if (is_timeout_before(wait, last)) {
			wait->what = last->what;
			wait->ending = KST_HELD;
			wait->by = last->by;
		} else if (wait->bucket == KST_FUTEX && kst_stretch_cause(wait) == KST_FOR_MUTEX &&
			   wait->ending == KST_ENDED_BY_THREAD) {
			last = wait;
		} else if (wait->bucket == KST_FUTEX || wait->bucket == KST_SLEEP) {
			last = NULL;
		}
	}
}

/* Sorts the records, and leaves each moment of a thread in one stretch at most. */
void kst_excerpt_tidy(struct kst_excerpt *excerpt)
{
	union kst_record *records = excerpt->records;
	size_t kept = 0;

	put_in_order(records, excerpt->count);
	excerpt->nr_stretches = 0;
	for (size_t i = 0; i < excerpt->count; i++) {
		kst_relax(i);
		if (kept && !trim(&records[i].stretch, &records[kept - 1].stretch))
			continue;
		excerpt->nr_stretches += !records[i].stretch.is_naming;
		records[kept++] = records[i];
	}
	excerpt->count = kept;
	join_timeouts(excerpt);
}

/* Makes it that of a window from @from to @to, which every record reaches into, for one listener. */
void kst_excerpt_narrow(struct kst_excerpt *excerpt, u64 from, u64 to, unsigned int listener)
{
	for (size_t i = 0; i < excerpt->count; i++) {
		struct kst_stretch *stretch = &excerpt->records[i].stretch;
		struct kst_naming *naming = &excerpt->records[i].naming;
		u64 end = min(kst_to(stretch), to);

		kst_relax(i);
		if (stretch->is_naming) {
			naming->selected = naming->listeners >> listener & 1;
			naming->to -= from;
			continue;
		}
		if (stretch->ending == KST_FORKED && kst_from(stretch) < from)
			stretch->ending = KST_ENDED_BY_NOBODY;
		stretch->ns = end - max(kst_from(stretch), from);
		stretch->to = end - from;
	}
}
