// SPDX-License-Identifier: GPL-2.0
#include "cutoff.h"
#include "fold.h"

/* Enough for the forks that come while folding gets going. */
#define SPARE_ROWS 1536u

bool kst_ledger_crowded(const struct kst_ledger *ledger)
{
	const struct kst_rows *rows = &ledger->rows;

	for (int i = 0; i < KST_NR_TALLIES; i++)
		if (kst_tally_crowded(&ledger->tallies[i]))
			return true;
	return kst_pool_used(&rows->ids) > rows->count - min(rows->count / 4, SPARE_ROWS);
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

/* The pid of the other thread in an entry's key, if its tally has one. */
static u64 *party_of(enum kst_tally_id id, union kst_entry *entry)
{
	switch (id) {
	case KST_WAKES:
		return &entry->wake.waker.pid;
	case KST_PREEMPTORS:
		return &entry->preemptor.by.pid;
	case KST_HOLDERS:
		return &entry->holder.holder.pid;
	case KST_FUTEXES:
		return &entry->futex.waker.pid;
	case KST_OWNERS:
		return &entry->owner.owner.pid;
	case KST_DIRTIERS:
		return &entry->dirtier.writer.pid;
	default:
		return NULL;
	}
}

/* Puts what is to be folded out of the probes' reach, which takes a grace period from here. */
void kst_ledger_retire(struct kst_ledger *ledger, kst_gone_fn *is_gone)
{
	union kst_entry entry;

	for (u32 id = KST_FIRST_ROW; id < ledger->rows.count; id++) {
		struct kst_row *row = &ledger->rows.row[id];

		kst_relax(id);
		if (kst_row_state(row) == KST_ROW_LIVE && READ_ONCE(row->exited))
			row->state = KST_ROW_DONE;
	}
	for (int id = 0; id < KST_NR_TALLIES; id++) {
		const struct kst_tally *tally = &ledger->tallies[id];
		const u64 *pid = party_of(id, &entry);

		if (!pid || !kst_tally_crowded(tally))
			continue;
		kst_for_each_entry(tally, slot, &entry)
			if ((u32)*pid && is_gone(*pid))
				WRITE_ONCE(kst_tally_entry(tally, slot)[pid - entry.words],
					   *pid | KST_GONE);
	}
}

void kst_ledger_rewrite(struct kst_ledger *ledger, enum kst_tally_id id, kst_edit_fn *edit,
			const void *data)
{
	struct kst_tally *tally = &ledger->tallies[id];
	union kst_entry entry;

	kst_for_each_entry(tally, slot, &entry) {
		if (!edit(data, id, &entry))
			continue;
		kst_tally_remove(tally, slot);
		kst_ledger_add(ledger, id, tally->shape, &entry);
	}
}

/* The row that threads without one of their own share is still written to. */
static bool is_in_group(const struct kst_ledger *ledger, const union kst_entry *entry)
{
	return kst_place_row(entry->place) >= KST_FIRST_ROW &&
	       kst_row_state(kst_entry_row(ledger, entry)) == KST_ROW_GROUP;
}

static bool fold_entry(const void *ledger, enum kst_tally_id id, union kst_entry *entry)
{
	u32 heir = kst_entry_row(ledger, entry)->heir;
	u64 *pid = party_of(id, entry);
	bool changed = heir;

	if (heir)
		entry->place = kst_place_move(entry->place, heir);
	/* Names are what that row has no room for. */
	if (heir == KST_LOST_ROW && BIT(id) & KST_DETAILED_TALLIES)
		entry->wait.detail = kst_detail(0, kst_detail_why(entry->wait.detail));
	/* An address means nothing without its process. */
	if (heir && (id == KST_CAUSES || id == KST_OWNERS) &&
	    kst_cause_has_address(kst_why_cause(entry->cause.what)))
		entry->cause.what = kst_why_cause(entry->cause.what);
	if (pid && *pid > KST_GONE) {
		*pid = KST_GONE;
		changed = true;
	}
	return changed;
}

static bool blur_sample(const void *ledger, enum kst_tally_id id, union kst_entry *entry)
{
	u64 ip = entry->sample.ip;

	if (is_in_group(ledger, entry))
		kst_sample_blur(&entry->sample);
	return entry->sample.ip != ip;
}

static bool is_past(const struct kst_ledger *ledger, enum kst_tally_id id, union kst_entry *entry)
{
	const u64 *pid = party_of(id, entry);

	return is_in_group(ledger, entry) || (pid && *pid == KST_GONE);
}

static bool stays_crowded(const struct kst_tally *tally)
{
	return (u32)atomic_read(&tally->used) > tally->mask / 8 * 3;
}

/* Leaves a quarter of the tally to exited threads, and treats their lightest entries as overflow. */
static void shed(struct kst_ledger *ledger, enum kst_tally_id id)
{
	struct kst_tally *tally = &ledger->tallies[id];
	struct kst_cutoff cutoff = {};
	union kst_entry entry;

	kst_for_each_entry(tally, slot, &entry)
		if (is_past(ledger, id, &entry))
			kst_cutoff_count(&cutoff, kst_rank(kst_entry_weight(tally, &entry), false));
	if (cutoff.count <= tally->mask / 4)
		return;
	kst_cutoff_limit(&cutoff, cutoff.count - tally->mask / 4);
	kst_for_each_entry(tally, slot, &entry) {
		if (is_past(ledger, id, &entry) &&
		    kst_cutoff_take(&cutoff, kst_rank(kst_entry_weight(tally, &entry), false))) {
			kst_tally_remove(tally, slot);
			kst_ledger_overflow(ledger, id, &entry);
		}
	}
}

static void move_plain(struct kst_plain *to, struct kst_plain *from)
{
	for (int i = 0; i < KST_PLAIN_BUCKETS; i++) {
		WRITE_ONCE(to[i].count, READ_ONCE(to[i].count) + from[i].count);
		kst_plain_book(&to[i], from[i].max_ns, false);
		from[i] = (struct kst_plain){};
	}
}

static void move_row(struct kst_ledger *ledger, u32 id)
{
	struct kst_rows *rows = &ledger->rows;
	struct kst_row *row = &rows->row[id];
	struct kst_row *group = &rows->row[row->heir];

	for (int i = 0; i < KST_NR_BUCKETS; i++)
		atomic64_add(atomic64_read(&row->ns[i]), &group->ns[i]);
	for (int i = 0; i < KST_NR_REASONS; i++)
		atomic64_add(atomic64_read(&row->unsorted_ns[i]), &group->unsorted_ns[i]);
	if (ledger->plain)
		move_plain(ledger->plain[row->heir], ledger->plain[id]);
	if (group->cgroup_id != row->cgroup_id)
		group->cgroup_id = 0;
	atomic_inc(&group->threads);
	group->who.pid = 0;
	group->tgid = 0;
	kst_rows_release(rows, id);
	kst_count(KST_FOLDED_THREADS);
}

/* Folds what has been retired: rows by their names, and parties by theirs. */
void kst_ledger_fold(struct kst_ledger *ledger)
{
	struct kst_rows *rows = &ledger->rows;

	for (u32 id = KST_FIRST_ROW; id < rows->count; id++) {
		u32 group;

		kst_relax(id);
		if (kst_row_state(&rows->row[id]) != KST_ROW_DONE)
			continue;
		group = find_group(rows, id);
		if (group != id)
			rows->row[id].heir = group;
	}
	for (int id = 0; id < KST_NR_TALLIES; id++) {
		bool crowded = kst_tally_crowded(&ledger->tallies[id]);

		kst_ledger_rewrite(ledger, id, fold_entry, ledger);
		if (crowded && id == KST_SAMPLES && stays_crowded(&ledger->tallies[id]))
			kst_ledger_rewrite(ledger, id, blur_sample, ledger);
		if (crowded && stays_crowded(&ledger->tallies[id]))
			shed(ledger, id);
	}
	for (u32 id = KST_FIRST_ROW; id < rows->count; id++) {
		kst_relax(id);
		if (rows->row[id].heir)
			move_row(ledger, id);
	}
}
