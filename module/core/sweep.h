/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sweep makes room in a window's depot. It dooms the stacks that no tally refers to, those that
 * have a twin and, if the depot is crowded, the lightest. Their time goes to the twin or to [lost].
 *
 * Probes run meanwhile, so the walker goes in steps:
 *
 *   1. kst_sweep_begin(), kst_sweep_twin() and kst_sweep_doom(). No lookup finds the doomed now.
 *   2. Once no probe can come by a doomed id afresh, kst_sweep_pardon() for those that threads hold,
 *      and kst_sweep_spare() for each closed window that has the same depot.
 *   3. After a grace period, kst_sweep_rewrite(). Nothing refers to the doomed now.
 *   4. kst_sweep_free() and kst_sweep_end().
 */
#ifndef KSTALL_CORE_SWEEP_H
#define KSTALL_CORE_SWEEP_H

#include "fold.h"

struct kst_fate {
	u64 weight;
	u64 inherited; /* from its twins */
	u32 heir; /* itself unless it is doomed */
	bool live; /* it has time of a thread that has not exited */
};

struct kst_sweep {
	struct kst_ledger *ledger;
	struct kst_depot *depot;
	bool user; /* it is the depot of user stacks */
	kst_gone_fn *is_gone;
	struct kst_fate *fates; /* by id */
};

int kst_sweep_begin(struct kst_sweep *sweep);
void kst_sweep_twin(struct kst_sweep *sweep, u32 id, u32 twin);
bool kst_sweep_doom(struct kst_sweep *sweep);
void kst_sweep_pardon(struct kst_sweep *sweep, u32 id);
void kst_sweep_spare(struct kst_sweep *sweep, const struct kst_ledger *other);
void kst_sweep_rewrite(struct kst_sweep *sweep);
void kst_sweep_free(struct kst_sweep *sweep, void (*release)(struct kst_stack *stack));
void kst_sweep_end(struct kst_sweep *sweep);

#endif
