/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The path of a thread over a span says what each nanosecond of the span was really spent on.
 * Documentation/concepts.md defines it. The module and the tool share this code. Process context.
 */
#ifndef KSTALL_CORE_PATH_H
#define KSTALL_CORE_PATH_H

#include "timeline.h"

/* Sets @count to the number of leading items for which @test holds of item @count. */
#define kst_count_while(count, total, test)                          \
	do {                                                         \
		size_t low = 0, high = (total);                      \
		while (count = low + (high - low) / 2, low < high) { \
			if (test)                                    \
				low = count + 1;                     \
			else                                         \
				high = count;                        \
		}                                                    \
	} while (0)

/* Who waited for whom. */
struct kst_graph {
	struct kst_life *lives; /* by pid, and then by time */
	size_t nr_lives;
	const struct kst_stretch **runs; /* by CPU, and then by time */
	size_t nr_runs;
	struct kst_frame *frames;
	u32 nr_frames;
	u32 nr_walks;
};

struct kst_path_step {
	const struct kst_stretch *stretch; /* NULL for time that is missing */
	const struct kst_stretch *rival; /* had the CPU that it or its timer waited for, or NULL */
	u64 from, to;
	void *via; /* what enter() gave for the wait that this explains, or NULL */
	bool closes_cycle;
};

struct kst_path_visitor {
	/* The path leaves @wait for the thread that is behind it. */
	void *(*enter)(struct kst_path_visitor *visitor, void *via, const struct kst_stretch *wait);
	/* The steps come from the last to the first, and join without gap or overlap. */
	void (*step)(struct kst_path_visitor *visitor, const struct kst_path_step *step);
};

/* The stretches are those of a tidy excerpt, and must outlive @graph. Destroy it even on failure. */
int kst_graph_init(struct kst_graph *graph, const struct kst_stretch *stretches, size_t count);
void kst_graph_destroy(struct kst_graph *graph);

/* Of the thread that had @pid at the time @to. */
void kst_path_walk(struct kst_graph *graph, u32 pid, u64 from, u64 to,
		   struct kst_path_visitor *visitor);

static inline bool kst_cause_is_lock(enum kst_cause cause)
{
	return cause >= KST_FOR_KERNEL_LOCK && cause <= KST_FOR_FILE_LOCK;
}

/* Whether the cause is the whole answer, so that whoever ends such a wait only brings the news. */
static inline bool kst_cause_is_final(enum kst_cause cause)
{
	return (cause >= KST_FOR_HARDIRQ && cause <= KST_FOR_DIRTY && cause != KST_FOR_QUEUE) ||
	       (cause >= KST_FOR_MEMORY_HIGH && cause <= KST_FOR_RCU) || cause == KST_FOR_STOPPED ||
	       cause == KST_FOR_TIMER;
}

#endif
