// SPDX-License-Identifier: GPL-2.0
/* Makes room in a window by folding its exited threads together by name. */
#include "ledger.h"

/* Enough for the forks that come while folding gets going. */
#define SPARE_ROWS 1536u

bool kst_ledger_crowded(const struct kst_ledger *ledger)
{
	const struct kst_rows *rows = &ledger->rows;

	for (int i = 0; i < KST_NR_TALLIES; i++)
		if (kst_tally_crowded(&ledger->tallies[i]))
			return true;
	return (u32)atomic_read(&rows->used) > rows->count - min(rows->count / 4, SPARE_ROWS);
}

/* The group for row @id's name. The first of a name becomes the group, while there is room. */
static u32 find_group(struct kst_rows *rows, u32 id)
{
	struct kst_row *row = &rows->row[id];
	const union kst_name *name = &row->who.comm;
	u64 hash = kst_hash_add(kst_hash_add(0, name->words[0]), name->words[1]);
	u32 slot = kst_hash_slot(kst_hash_add(hash, 0), rows->groups_mask);

	/* At least half of the slots are free, which ends the search. */
	for (; rows->groups[slot]; slot = (slot + 1) & rows->groups_mask)
		if (kst_name_equal(&rows->row[rows->groups[slot]].who.comm, name))
			return rows->groups[slot];

	if (rows->nr_groups >= (rows->count - KST_FIRST_ROW) / 2) {
		kst_count(KST_LOST_THREADS);
		return KST_LOST_ROW;
	}
	rows->nr_groups++;
	rows->groups[slot] = id;
	row->state = KST_ROW_GROUP;
	return id;
}

static void move_entries(struct kst_ledger *ledger, enum kst_tally_id id)
{
	struct kst_tally *tally = &ledger->tallies[id];
	u64 entry[KST_TALLY_MAX_WORDS];

	for (u32 slot = 0; tally->entries && slot <= tally->mask; slot++) {
		u32 heir;

		kst_relax(slot);
		if (!kst_tally_read(tally, slot, entry))
			continue;
		heir = ledger->rows.row[kst_place_row(entry[0])].heir;
		if (!heir)
			continue;
		kst_tally_remove(tally, slot);
		entry[0] = kst_place_move(entry[0], heir);
		kst_ledger_add(ledger, id, tally->shape, entry);
	}
}

static void move_row(struct kst_rows *rows, u32 id)
{
	struct kst_row *row = &rows->row[id];
	struct kst_row *group = &rows->row[row->heir];

	for (int i = 0; i < KST_NR_BUCKETS; i++)
		atomic64_add(atomic64_read(&row->ns[i]), &group->ns[i]);
	for (int i = 0; i < KST_NR_REASONS; i++)
		atomic64_add(atomic64_read(&row->unsorted_ns[i]), &group->unsorted_ns[i]);
	atomic_inc(&group->threads);
	group->who.pid = 0;
	group->tgid = 0;
	kst_rows_release(rows, id);
	kst_count(KST_FOLDED_THREADS);
}

/* Folds every row that is KST_ROW_DONE. Walker only. */
void kst_ledger_fold(struct kst_ledger *ledger)
{
	struct kst_rows *rows = &ledger->rows;
	bool any = false;

	for (u32 id = KST_FIRST_ROW; id < rows->count; id++) {
		u32 group;

		kst_relax(id);
		if (kst_row_state(&rows->row[id]) != KST_ROW_DONE)
			continue;
		group = find_group(rows, id);
		if (group != id) {
			rows->row[id].heir = group;
			any = true;
		}
	}
	if (!any)
		return;

	for (int i = 0; i < KST_NR_TALLIES; i++)
		move_entries(ledger, i);
	for (u32 id = KST_FIRST_ROW; id < rows->count; id++) {
		kst_relax(id);
		if (rows->row[id].heir)
			move_row(rows, id);
	}
}
