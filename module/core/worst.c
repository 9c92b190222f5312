// SPDX-License-Identifier: GPL-2.0
#include "worst.h"

#define BUSY U64_MAX
#define CLAIM_TRIES 8

static unsigned int shortest(const struct kst_worst *worst, u64 *ns)
{
	unsigned int found = 0;

	*ns = BUSY;
	for (unsigned int slot = 0; slot < KST_WORST_SLOTS; slot++) {
		u64 length = READ_ONCE(worst->ns[slot]);

		if (length < *ns) {
			*ns = length;
			found = slot;
		}
	}
	return found;
}

/* Keeps @stall in place of a shorter one. Returns a length to beat from now on. Any context. */
u64 kst_worst_add(struct kst_worst *worst, const struct kst_stall *stall)
{
	for (int i = 0; i < CLAIM_TRIES; i++) {
		u64 ns;
		unsigned int slot = shortest(worst, &ns);

		if (ns >= stall->ns)
			return ns == BUSY ? 0 : ns;
		if (cmpxchg(&worst->ns[slot], ns, BUSY) != ns)
			continue;
		worst->stalls[slot] = *stall;
		/* Pairs with the acquire in kst_worst_read(). */
		smp_store_release(&worst->ns[slot], stall->ns);
		return ns;
	}
	kst_count(KST_LOST_WORST);
	return 0;
}

/* False for a slot that is empty or being replaced. */
bool kst_worst_read(const struct kst_worst *worst, unsigned int slot, struct kst_stall *copy)
{
	/* Pairs with the release in kst_worst_add(). */
	u64 ns = smp_load_acquire(&worst->ns[slot]);

	if (!ns || ns == BUSY)
		return false;
	*copy = worst->stalls[slot];
	/* A slot's length only grows, so an unchanged one means an untouched slot. */
	smp_rmb();
	return READ_ONCE(worst->ns[slot]) == ns;
}
