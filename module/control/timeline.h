/* SPDX-License-Identifier: GPL-2.0 */
/* The life of a window's timeline, and copies of it. Walker. */
#ifndef KSTALL_CONTROL_TIMELINE_H
#define KSTALL_CONTROL_TIMELINE_H

#include "account/timeline.h"
#include "core/sweep.h"

/* timeline.c. Destroy it even on failure. */
int kst_timeline_init(struct kst_ledger *ledger);
/* Once the window has ended, while the threads are still followed. */
void kst_timeline_finish(struct kst_ledger *ledger);
void kst_timeline_destroy(struct kst_ledger *ledger);
u64 kst_timeline_overwritten(const struct kst_timeline *timeline);
void kst_timeline_pardon(const struct kst_ledger *ledger, struct kst_sweep *sweep);

/* The stretches that last @min_ns or more and reach into a span, and the names that go with them. */
struct kst_sieve {
	u64 from, to;
	u64 min_ns;
	size_t max_records;
};

#define KST_WHOLE_TIMELINE ((struct kst_sieve){ 0, U64_MAX, 0, SIZE_MAX })

/* It is not yet tidy. -E2BIG if it would have too many records. */
int kst_excerpt_take(struct kst_excerpt *excerpt, const struct kst_ledger *ledger,
		     struct kst_sieve sieve);

/* keeper.c. Stop it once no probe can reach the ledger. */
int kst_keeper_start(struct kst_ledger *ledger);
void kst_keeper_stop(struct kst_timeline *timeline);

#endif
