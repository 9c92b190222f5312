// SPDX-License-Identifier: GPL-2.0
/* Walker only. */
#include "cutoff.h"
#include "sweep.h"

static u32 lost_id(const struct kst_sweep *sweep)
{
	return sweep->user ? KST_USER_LOST : KST_STACK_LOST;
}

static u32 id_in(const struct kst_sweep *sweep, u64 place)
{
	return sweep->user ? kst_place_user(place) : kst_place_stack(place);
}

static void weigh_place(struct kst_sweep *sweep, u64 place, u64 weight, bool live)
{
	struct kst_fate *fate = &sweep->fates[id_in(sweep, place)];

	fate->weight += weight;
	fate->live |= live;
}

/*
 * Adds what the tallies have under each stack to its weight, @sign times. Who is live matters only
 * to the first weighing, which ranks the stacks.
 */
static void weigh(struct kst_sweep *sweep, int sign)
{
	union kst_entry entry;

	for (int id = 0; id < KST_NR_TALLIES; id++) {
		const struct kst_tally *tally = &sweep->ledger->tallies[id];

		kst_for_each_entry(tally, slot, &entry) {
			const struct kst_row *row = kst_entry_row(sweep->ledger, &entry);
			bool live = sign > 0 && kst_row_state(row) == KST_ROW_LIVE &&
				    !READ_ONCE(row->exited);
			u64 weight = sign * kst_entry_weight(tally, &entry);

			weigh_place(sweep, entry.place, weight, live);
			if (id == KST_WAKES)
				weigh_place(sweep, entry.wake.waker_place, weight,
					    live && (!entry.wake.waker.pid ||
						     !sweep->is_gone(entry.wake.waker.pid)));
		}
	}
}

/* End it even on failure. */
int kst_sweep_begin(struct kst_sweep *sweep)
{
	sweep->fates = kst_alloc(sweep->depot->end, sizeof(*sweep->fates));
	if (!sweep->fates)
		return -ENOMEM;
	for (u32 id = 0; id < sweep->depot->end; id++)
		sweep->fates[id].heir = id;
	weigh(sweep, 1);
	return 0;
}

/* @id reads the same as @twin, which has no twin itself. Both can be found in the depot. */
void kst_sweep_twin(struct kst_sweep *sweep, u32 id, u32 twin)
{
	sweep->fates[id].heir = twin;
	sweep->fates[twin].inherited += sweep->fates[id].weight;
	sweep->fates[twin].live |= sweep->fates[id].live;
}

static unsigned int rank_of(const struct kst_fate *fate)
{
	return kst_rank(fate->weight + fate->inherited, fate->live);
}

/* False if none is doomed. It goes by the index, so as to leave alone a stack that is being added. */
bool kst_sweep_doom(struct kst_sweep *sweep)
{
	struct kst_depot *depot = sweep->depot;
	u32 wanted = kst_depot_crowded(depot) ? kst_pool_used(&depot->ids) / 4 + 1 : 0;
	struct kst_cutoff cutoff = {};
	bool any = false;

	for (u32 slot = 0; slot <= depot->mask; slot++) {
		u32 id = READ_ONCE(depot->index[slot]);

		kst_relax(slot);
		if (id < KST_FIRST_STACK)
			continue;
		if (sweep->fates[id].heir == id)
			kst_cutoff_count(&cutoff, rank_of(&sweep->fates[id]));
		else if (wanted)
			wanted--;
	}
	kst_cutoff_limit(&cutoff, max(wanted, cutoff.left[0]));

	for (u32 slot = 0; slot <= depot->mask; slot++) {
		u32 id = smp_load_acquire(&depot->index[slot]); /* as in kst_depot_find() */
		struct kst_fate *fate = &sweep->fates[id];

		kst_relax(slot);
		if (id < KST_FIRST_STACK)
			continue;
		if (fate->heir == id && kst_cutoff_take(&cutoff, rank_of(fate)))
			fate->heir = lost_id(sweep);
		if (fate->heir != id) {
			WRITE_ONCE(depot->index[slot], KST_DEPOT_UNLISTED);
			any = true;
		}
	}
	return any;
}

void kst_sweep_pardon(struct kst_sweep *sweep, u32 id)
{
	if (id >= sweep->depot->end || sweep->fates[id].heir == id)
		return;
	sweep->fates[id].heir = id;
	kst_depot_list(sweep->depot, id);
}

/* False if @place has no doomed stack. A twin may be doomed too. */
static bool pass_on(const struct kst_sweep *sweep, u64 *place)
{
	u32 id = id_in(sweep, *place);
	u32 heir = sweep->fates[sweep->fates[id].heir].heir;

	*place ^= sweep->user ? kst_with_user(id ^ heir) : kst_place(0, 0, id ^ heir);
	if (heir != id && heir == lost_id(sweep))
		kst_count(sweep->user ? KST_LOST_USER_STACKS : KST_LOST_STACKS);
	return heir != id;
}

static bool edit(const void *sweep, enum kst_tally_id id, union kst_entry *entry)
{
	bool changed = pass_on(sweep, &entry->place);

	if (id == KST_WAKES)
		changed |= pass_on(sweep, &entry->wake.waker_place);
	if (id == KST_SAMPLES && changed)
		kst_sample_blur(&entry->sample);
	return changed;
}

static void pardon_pool(struct kst_sweep *sweep, const struct kst_worst *worst)
{
	struct kst_stall stall;

	for (unsigned int slot = 0; !sweep->user && worst && slot < KST_WORST_SLOTS; slot++)
		if (kst_worst_read(worst, slot, &stall))
			kst_sweep_pardon(sweep, stall.stack);
}

static void pardon_stalls(struct kst_sweep *sweep, const struct kst_ledger *ledger)
{
	pardon_pool(sweep, ledger->worst);
	for (int i = 0; ledger->outliers && i < KST_NR_POOLS; i++)
		pardon_pool(sweep, &ledger->outliers->pools[i]);
}

void kst_sweep_spare(struct kst_sweep *sweep, const struct kst_ledger *other)
{
	union kst_entry entry;

	pardon_stalls(sweep, other);
	for (int id = 0; id < KST_NR_TALLIES; id++) {
		kst_for_each_entry(&other->tallies[id], slot, &entry) {
			kst_sweep_pardon(sweep, id_in(sweep, entry.place));
			if (id == KST_WAKES)
				kst_sweep_pardon(sweep, id_in(sweep, entry.wake.waker_place));
		}
	}
}

void kst_sweep_rewrite(struct kst_sweep *sweep)
{
	pardon_stalls(sweep, sweep->ledger);
	/* One that has gained weight since it was doomed is in use, perhaps by a newcomer. */
	weigh(sweep, -1);
	for (u32 id = KST_FIRST_STACK; id < sweep->depot->end; id++) {
		const struct kst_fate *fate = &sweep->fates[id];

		if (fate->weight)
			kst_sweep_pardon(sweep, fate->heir == lost_id(sweep) ? id : fate->heir);
	}
	for (int id = 0; id < KST_NR_TALLIES; id++)
		kst_ledger_rewrite(sweep->ledger, id, edit, sweep);
}

/* @release undoes what the depot's user has added to a stack. */
void kst_sweep_free(struct kst_sweep *sweep, void (*release)(struct kst_stack *stack))
{
	for (u32 id = KST_FIRST_STACK; id < sweep->depot->end; id++) {
		kst_relax(id);
		if (sweep->fates[id].heir == id)
			continue;
		if (release)
			release(&sweep->depot->stacks[id]);
		kst_depot_free(sweep->depot, id);
	}
}

void kst_sweep_end(struct kst_sweep *sweep)
{
	kst_free(sweep->fates);
}
