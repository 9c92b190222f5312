/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The timeline's records.
 *
 * A record is written when what it describes is over, and has both ends of it. So it needs no other
 * record to be understood, and whatever has been overwritten shows as a gap.
 */
#ifndef KSTALL_CORE_TIMELINE_H
#define KSTALL_CORE_TIMELINE_H

#include <kstall/timeline.h>

#include "name.h"

#define KST_TIME_BITS 58
#define KST_LENGTH_BITS 42
#define KST_PID_BITS 22
#define KST_STACK_BITS 20
#define KST_CPU_BITS 16
/* A longer stretch loses its start. */
#define KST_MAX_LENGTH ((1ull << KST_LENGTH_BITS) - 1)

/* A thread's time in one bucket, for one cause. Times count from the timeline's origin. */
struct kst_stretch {
	u64 to : KST_TIME_BITS, is_naming : 1, is_glimpse : 1, bucket : 4;
	u64 ns : KST_LENGTH_BITS, pid : KST_PID_BITS;
	u64 what; /* its low byte is the cause */
	u64 by : KST_PID_BITS,
		 stack : KST_STACK_BITS,
			 cpu : KST_CPU_BITS,
			       ending : 4,
			       unfinished : 1;
};

/* The name that a thread had up to a time. */
struct kst_naming {
	u64 to : KST_TIME_BITS, is_naming : 1, is_glimpse : 1, selected : 1, exited : 1, : 2;
	u64 tgid : KST_PID_BITS, listeners : 8, : 12, pid : KST_PID_BITS;
	union kst_name comm;
};

/* A glimpse is what the walker saw of a thread in passing. The thread's own record goes before it. */
union kst_record {
	struct kst_stretch stretch;
	struct kst_naming naming;
};

static inline u64 kst_to(const struct kst_stretch *stretch)
{
	return stretch->to;
}

static inline u64 kst_length(const struct kst_stretch *stretch)
{
	return stretch->ns;
}

static inline u64 kst_from(const struct kst_stretch *stretch)
{
	return kst_to(stretch) - kst_length(stretch);
}

static inline enum kst_cause kst_stretch_cause(const struct kst_stretch *stretch)
{
	return stretch->what & 0xff ?: kst_plain_cause(stretch->bucket);
}

static inline enum kst_class kst_stretch_class(const struct kst_stretch *stretch)
{
	return kst_class_of(kst_stretch_cause(stretch), stretch->bucket);
}

/* Copied records. Once tidy, the stretches come first; both kinds are by pid, and then by time. */
struct kst_excerpt {
	union kst_record *records;
	size_t count;
	size_t nr_stretches;
};

void kst_excerpt_tidy(struct kst_excerpt *excerpt);
void kst_excerpt_narrow(struct kst_excerpt *excerpt, u64 from, u64 to, unsigned int listener);

#endif
