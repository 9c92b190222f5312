// SPDX-License-Identifier: GPL-2.0
#include "rows.h"

int kst_rows_init(struct kst_rows *rows, u32 max_threads)
{
	rows->count = KST_FIRST_ROW + max_threads;
	rows->groups_mask = roundup_pow_of_two(max_threads) - 1;
	rows->row = kst_alloc(rows->count, sizeof(*rows->row));
	rows->groups = kst_alloc(rows->groups_mask + 1, sizeof(*rows->groups));
	if (!rows->row || !rows->groups || kst_pool_init(&rows->ids, KST_FIRST_ROW, max_threads))
		return -ENOMEM;

	rows->row[KST_LOST_ROW].who.comm = KST_NAME("[lost]");
	rows->row[KST_LOST_ROW].state = KST_ROW_GROUP;
	return 0;
}

void kst_rows_destroy(struct kst_rows *rows)
{
	kst_free(rows->row);
	kst_pool_destroy(&rows->ids);
	kst_free(rows->groups);
}

/* A row for @thread: its own, or else the shared one. Any context. */
u32 kst_rows_take(struct kst_rows *rows, const struct kst_thread *thread)
{
	int id = kst_pool_take(&rows->ids, 1);

	if (id < 0) {
		kst_count(KST_LOST_THREADS);
		atomic_inc(&rows->row[KST_LOST_ROW].threads);
		return KST_LOST_ROW;
	}
	atomic_set(&rows->row[id].threads, 1);
	kst_rows_label(rows, id, thread);
	/* A reader that sees the state sees the label. */
	smp_store_release(&rows->row[id].state, KST_ROW_LIVE);
	return id;
}

/* Copies the thread's ids and name to its row. Any context. */
void kst_rows_label(struct kst_rows *rows, u32 id, const struct kst_thread *thread)
{
	if (id < KST_FIRST_ROW)
		return;
	rows->row[id].who = thread->who;
	rows->row[id].tgid = thread->tgid;
}

/* Walker only. */
void kst_rows_release(struct kst_rows *rows, u32 id)
{
	rows->row[id] = (struct kst_row){};
	kst_pool_give(&rows->ids, id, 1);
}
