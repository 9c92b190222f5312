/* SPDX-License-Identifier: GPL-2.0 */
/* The longest stalls of a window. */
#ifndef KSTALL_CORE_WORST_H
#define KSTALL_CORE_WORST_H

#include "entries.h"

#define KST_WORST_SHOWN 32
/* A writer passes over the slots that others are filling, so there are some to spare. */
#define KST_WORST_SLOTS (2 * KST_WORST_SHOWN)

struct kst_stall {
	u64 ns;
	u64 start; /* from the window's start */
	struct kst_who who;
	struct kst_who waker;
	struct kst_who holder;
	u64 what; /* a kst_what() */
	/* For an outlier: the key of its entry in the tally of waits, and 0 or their mean. */
	u64 key[2];
	u64 usual_ns;
	u32 tgid;
	u32 stack;
	u16 lock_label;
	u8 reason;
	u8 holder_state;
	bool unfinished;
};

struct kst_worst {
	/* Each slot's length; the word is claimed to write the slot. */
	u64 ns[KST_WORST_SLOTS];
	struct kst_stall stalls[KST_WORST_SLOTS];
};

u64 kst_worst_add(struct kst_worst *worst, const struct kst_stall *stall);
bool kst_worst_read(const struct kst_worst *worst, unsigned int slot, struct kst_stall *copy);

static inline bool kst_is_stall(enum kst_bucket reason, u32 why)
{
	if (!why)
		return reason != KST_SLEEP && reason != KST_FUTEX;
	return kst_class_of(kst_why_cause(why), reason) == KST_STALLED;
}

#endif
