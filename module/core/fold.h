/* SPDX-License-Identifier: GPL-2.0 */
/* Makes room in a window by folding together what its exited threads have left. Walker only. */
#ifndef KSTALL_CORE_FOLD_H
#define KSTALL_CORE_FOLD_H

#include "ledger.h"

/* Whether no thread has @pid now. */
typedef bool kst_gone_fn(u32 pid);

/* Changes the key of an @entry that no probe uses any more, or returns false. It may get it again. */
typedef bool kst_edit_fn(const void *data, enum kst_tally_id id, union kst_entry *entry);

/* Any context. */
bool kst_ledger_crowded(const struct kst_ledger *ledger);

void kst_ledger_retire(struct kst_ledger *ledger, kst_gone_fn *is_gone);
void kst_ledger_fold(struct kst_ledger *ledger);
void kst_ledger_rewrite(struct kst_ledger *ledger, enum kst_tally_id id, kst_edit_fn *edit,
			const void *data);

static inline const struct kst_row *kst_entry_row(const struct kst_ledger *ledger,
						  const union kst_entry *entry)
{
	return &ledger->rows.row[kst_place_row(entry->place)];
}

/* Its time, or how far its counter moved. A count adds next to nothing. */
static inline u64 kst_entry_weight(const struct kst_tally *tally, const union kst_entry *entry)
{
	u64 weight = 0;

	for (int i = 0; i < tally->shape.sums; i++)
		weight += entry->words[tally->shape.keys + i];
	return weight;
}

#endif
