// SPDX-License-Identifier: GPL-2.0
#include "rows.h"

#define TRIES_PER_WORD 4

int kst_rows_init(struct kst_rows *rows, u32 max_threads)
{
	u32 words;

	rows->count = KST_FIRST_ROW + max_threads;
	rows->groups_mask = roundup_pow_of_two(max_threads) - 1;
	words = BITS_TO_LONGS(rows->count);

	rows->row = kst_alloc(rows->count, sizeof(*rows->row));
	rows->taken = kst_alloc(words, sizeof(*rows->taken));
	rows->groups = kst_alloc(rows->groups_mask + 1, sizeof(*rows->groups));
	if (!rows->row || !rows->taken || !rows->groups)
		return -ENOMEM;

	rows->taken[0] = BIT(KST_NO_ROW) | BIT(KST_LOST_ROW);
	if (rows->count % BITS_PER_LONG)
		rows->taken[words - 1] |= ~0ul << (rows->count % BITS_PER_LONG);
	rows->row[KST_LOST_ROW].who.comm = KST_NAME("[lost]");
	rows->row[KST_LOST_ROW].state = KST_ROW_GROUP;
	return 0;
}

void kst_rows_destroy(struct kst_rows *rows)
{
	kst_free(rows->row);
	kst_free(rows->taken);
	kst_free(rows->groups);
}

static u32 find_free(struct kst_rows *rows)
{
	u32 words = BITS_TO_LONGS(rows->count);
	u32 word = READ_ONCE(rows->hint);

	if ((u32)atomic_read(&rows->used) >= rows->count - KST_FIRST_ROW)
		return KST_NO_ROW;

	for (u32 i = 0; i < words; i++, word = (word + 1) % words) {
		for (int try = 0; try < TRIES_PER_WORD; try++) {
			unsigned long taken = READ_ONCE(rows->taken[word]);
			u32 id;

			if (!~taken)
				break;
			id = word * BITS_PER_LONG + ffz(taken);
			if (!test_and_set_bit(id, rows->taken)) {
				WRITE_ONCE(rows->hint, word);
				return id;
			}
		}
	}
	return KST_NO_ROW;
}

/* A row for @thread: its own, or else the shared one. Any context. */
u32 kst_rows_take(struct kst_rows *rows, const struct kst_thread *thread)
{
	u32 id = find_free(rows);

	if (id == KST_NO_ROW) {
		kst_count(KST_LOST_THREADS);
		atomic_inc(&rows->row[KST_LOST_ROW].threads);
		return KST_LOST_ROW;
	}
	atomic_inc(&rows->used);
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
	clear_bit_unlock(id, rows->taken);
	atomic_dec(&rows->used);
}
