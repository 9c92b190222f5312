/* SPDX-License-Identifier: GPL-2.0 */
/* A window's rows: the buckets of one thread each, or of several that share a name. */
#ifndef KSTALL_CORE_ROWS_H
#define KSTALL_CORE_ROWS_H

#include "pool.h"
#include "thread.h"

enum {
	KST_NO_ROW,
	KST_LOST_ROW, /* shared by all the threads that found no room */
	KST_FIRST_ROW,
};

enum kst_row_state {
	KST_ROW_FREE,
	KST_ROW_LIVE,
	KST_ROW_DONE, /* no probe can reach it any more, so it may be folded */
	KST_ROW_GROUP, /* others have been folded into it */
};

struct kst_row {
	atomic64_t ns[KST_NR_BUCKETS];
	/* The part of each reason that the tally of waits had no room for. */
	atomic64_t unsorted_ns[KST_NR_REASONS];
	struct kst_who who;
	u64 joined; /* a wait that began earlier counts from then */
	u64 cgroup_id; /* its last */
	u32 tgid;
	atomic_t threads;
	u32 heir; /* while folding: the row that takes this one over */
	u8 state;
	bool exited;
} ____cacheline_aligned;

struct kst_rows {
	struct kst_row *row;
	u32 count;
	/* Finds a group by name. Walker only. */
	u32 *groups;
	u32 groups_mask;
	u32 nr_groups;
	struct kst_pool ids;
};

int kst_rows_init(struct kst_rows *rows, u32 max_threads);
void kst_rows_destroy(struct kst_rows *rows);
u32 kst_rows_take(struct kst_rows *rows, const struct kst_thread *thread);
void kst_rows_label(struct kst_rows *rows, u32 id, const struct kst_thread *thread);
void kst_rows_release(struct kst_rows *rows, u32 id);

static inline enum kst_row_state kst_row_state(const struct kst_row *row)
{
	/* Pairs with the release in kst_rows_take(). */
	return smp_load_acquire(&row->state);
}

#endif
