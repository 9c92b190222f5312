/* SPDX-License-Identifier: GPL-2.0 */
/* Writes the timelines: the window's, and the one that listeners share. Probes, unless it says otherwise. */
#ifndef KSTALL_ACCOUNT_TIMELINE_H
#define KSTALL_ACCOUNT_TIMELINE_H

#include <linux/irq_work.h>

#include "base/active.h"
#include "core/ledger.h"
#include "core/records.h"
#include "events/fields.h"

/* A shorter interrupt stays part of the stretch that it struck. */
#define KST_LONG_INTERRUPT_NS 20000

#define KST_KEPT_PATHS 16

/* The records on the path of a long wait, which the keeper has saved from the rings. */
struct kst_kept {
	struct kst_excerpt excerpt;
	u64 start, end;
	u32 pid;
};

struct kst_timeline {
	/* By the clock. It takes what lies between the edges, each KST_NEVER until it is reached. */
	u64 origin, start, end;
	/* The keeper is called whenever a ring's count changes in these bits. */
	u64 lap_mask;
	/* A wait has come since the keeper last looked, whose path may be worth keeping. */
	bool has_news;
	/* And a ring has called for it since. */
	bool has_lapped;
	/* Whoever has set the end by a freeze fills in @stall, and then sets this. */
	bool is_frozen;
	struct kst_alarm stall;
	u64 last_freeze;
	/* Walker. */
	bool is_finished;
	struct kst_kept kept[KST_KEPT_PATHS];
	struct kst_excerpt last; /* what each thread was in at the end */
	struct kst_ring *rings[]; /* by CPU; each is followed by its slots */
};

enum kst_timeline_id {
	KST_OF_WINDOW,
	KST_OF_LISTENERS,
	KST_NR_TIMELINES,
};

/* Those that are being written. Walker. */
extern struct kst_timeline *kst_timelines[KST_NR_TIMELINES];
/* The only one of those, if a stretch needs nothing but a record there; or else NULL. Walker. */
extern struct kst_timeline *kst_sole_timeline;
/* No shorter interrupt is of interest by itself. Walker. */
extern u64 kst_traced_interrupt_ns;
/* Probes may hold a run-queue lock, so they wake the keeper from an interrupt. */
extern struct irq_work kst_keeper_call;

/* What records call the time @now, or the end if that came first. */
static inline u64 kst_timeline_time(const struct kst_timeline *timeline, u64 now)
{
	u64 origin = READ_ONCE(timeline->origin), to = min(now, READ_ONCE(timeline->end));

	return to - min(origin, to);
}

/* Whether a wait for @cause can name a thread that has not ended it. */
static __always_inline bool kst_names_another(enum kst_cause cause)
{
	return cause == KST_FOR_IRQS_OFF || cause == KST_FOR_KERNEL_LOCK ||
	       kst_cause_has_owner(cause);
}

void kst_timeline_cut(struct kst_thread *thread, u64 now);
void kst_timeline_interrupt(struct kst_thread *thread, u32 why, u64 ns);
void kst_timeline_name(const struct kst_thread *thread, struct task_struct *task, bool exited);

/* Walker, under RCU. Gives what @thread has not written yet, up to @now, and returns the count. */
#define KST_GLIMPSE_RECORDS 3
unsigned int kst_timeline_glimpse(const struct kst_timeline *timeline, struct kst_thread *thread,
				  struct task_struct *task, u64 now, union kst_record *records);

#endif
