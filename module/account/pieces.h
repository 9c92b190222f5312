/* SPDX-License-Identifier: GPL-2.0 */
/* Splits a wait by cause, in order of time, just before it ends. Its owner. */
#ifndef KSTALL_ACCOUNT_PIECES_H
#define KSTALL_ACCOUNT_PIECES_H

#include "base/active.h"
#include "core/ledger.h"

struct kst_pieces {
	struct kst_thread *thread;
	u64 mark;
	u64 start; /* of the present piece */
	u64 longest_ns;
	u32 longest_why;
};

static inline void kst_pieces_weigh(struct kst_pieces *pieces, u64 end)
{
	if (end >= pieces->start + pieces->longest_ns) {
		pieces->longest_ns = end - pieces->start;
		pieces->longest_why = kst_mark_why(pieces->thread, pieces->mark);
	}
	pieces->start = max(pieces->start, end);
}

static inline void kst_pieces_turn(struct kst_pieces *pieces, u64 at, u32 why)
{
	if (why == kst_mark_why(pieces->thread, pieces->mark))
		return;
	kst_pieces_weigh(pieces, at);
	kst_ledger_recause(kst_open_ledger(), pieces->thread, &pieces->mark, at, why);
}

#endif
