/* SPDX-License-Identifier: GPL-2.0 */
/* Writes the timeline of a window. Probes, unless it says otherwise. */
#ifndef KSTALL_ACCOUNT_TIMELINE_H
#define KSTALL_ACCOUNT_TIMELINE_H

#include <linux/irq_work.h>

#include "base/active.h"
#include "core/ledger.h"
#include "core/timeline.h"

/* A shorter interrupt stays part of the stretch that it struck. */
#define KST_LONG_INTERRUPT_NS 20000

#define KST_KEPT_PATHS 16

/* The records on the path of a long wait, which the keeper has saved from the rings. */
struct kst_kept {
	struct kst_excerpt excerpt;
	u64 start;
	u32 pid;
};

struct kst_timeline {
	/* The keeper is called whenever a ring's count has none of these bits. */
	u32 lap_mask;
	/* A wait has come since the keeper last looked, whose path may be worth keeping. */
	bool has_news;
	struct irq_work call;
	struct task_struct *keeper;
	/* Walker. */
	struct kst_kept kept[KST_KEPT_PATHS];
	struct kst_excerpt last; /* what each thread was in when the window closed */
	struct kst_ring rings[]; /* by CPU */
};

/* The open ledger, if it has a timeline. */
static inline struct kst_ledger *kst_traced_ledger(void)
{
	struct kst_ledger *ledger = kst_open_ledger();

	return ledger && ledger->timeline ? ledger : NULL;
}

void kst_timeline_cut(struct kst_ledger *ledger, struct kst_thread *thread, u64 now);
void kst_timeline_interrupt(struct kst_ledger *ledger, struct kst_thread *thread, u32 why, u64 ns);
void kst_timeline_name(struct kst_ledger *ledger, const struct kst_thread *thread, bool exited);

/* Walker, under RCU. Gives what @thread has not written yet, up to @now, and returns the count. */
#define KST_GLIMPSE_RECORDS 3
unsigned int kst_timeline_glimpse(const struct kst_ledger *ledger, struct kst_thread *thread,
				  u64 now, union kst_record *records);

#endif
