/* SPDX-License-Identifier: GPL-2.0 */
/* The life of a timeline, and copies of it. Walker. */
#ifndef KSTALL_CONTROL_TIMELINE_H
#define KSTALL_CONTROL_TIMELINE_H

#include "account/timeline.h"
#include "core/sweep.h"

/* It is published, started a grace period later, and freed a grace period after it is withdrawn. */
struct kst_timeline *kst_timeline_new(void);
void kst_timeline_publish(enum kst_timeline_id id, struct kst_timeline *timeline);
void kst_timeline_start(struct kst_timeline *timeline, u64 now);
/* For the window's, once it has its end, while the threads are still followed. It withdraws it. */
void kst_timeline_finish(struct kst_timeline *timeline);
void kst_timeline_free(struct kst_timeline *timeline);
u64 kst_timeline_overwritten(const struct kst_timeline *timeline);
void kst_timeline_pardon(const struct kst_timeline *timeline, struct kst_sweep *sweep);

/* Call it when KST_TOTALS may have changed. */
void kst_timelines_tune(void);
/* Books what limits have taken so far of the waits for a CPU that are going on. */
void kst_timelines_catch_up(void);

/* The stretches that last @min_ns or more and reach into a span, and the names that go with them. */
struct kst_sieve {
	u64 from, to;
	u64 min_ns;
	size_t max_records;
};

#define KST_WHOLE_TIMELINE ((struct kst_sieve){ 0, U64_MAX, 0, SIZE_MAX })

/* These are not yet tidy. -E2BIG if it would have too many records. */
int kst_excerpt_take(struct kst_excerpt *excerpt, const struct kst_timeline *timeline,
		     struct kst_sieve sieve);
/* Where the span has many, the first leaves out the shortest. The second moves @from to where none is lost. */
int kst_excerpt_take_longest(struct kst_excerpt *excerpt, const struct kst_timeline *timeline,
			     u64 from, u64 to);
int kst_excerpt_take_latest(struct kst_excerpt *excerpt, const struct kst_timeline *timeline,
			    u64 *from, u64 to);

/* kept.c. Saves the paths of the longest waits of a ledger that has outliers. */
void kst_keep_paths(const struct kst_ledger *ledger);

#endif
