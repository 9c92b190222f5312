/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ring keeps a CPU's newest records. It has one writer, with interrupts off, and readers never
 * hold that up.
 *
 * Most stretches are plain work on the ring's own CPU, or a short wait for it. Those are brief, and
 * take one slot. Other records take two, with the first half last, since readers go backwards.
 */
#ifndef KSTALL_CORE_RECORDS_H
#define KSTALL_CORE_RECORDS_H

#include "timeline.h"

/* A brief wait has its stack in the rest of its length's bits. */
#define KST_BRIEF_WAIT_BITS (KST_LENGTH_BITS - KST_STACK_BITS)

#define KST_SKIPPED_SLOTS 1024u

/* In a record's first word. No ring has glimpses, which frees their flag. */
#define KST_IS_NAMING BIT(KST_TIME_BITS)
#define KST_IS_BRIEF BIT(KST_TIME_BITS + 1)
#define KST_BUCKET_SHIFT (KST_TIME_BITS + 2)

/* Half of a union kst_record. Compilers make slow code of bit-fields, so these are plain words. */
struct kst_slot {
	u64 low, high;
};

union kst_halves {
	union kst_record record;
	struct kst_slot halves[2];
};

struct kst_ring {
	struct kst_slot *slots;
	u64 written; /* slots */
	u64 nr_long; /* records of two */
	u32 size;
	u32 cpu;
	/* What had been written when the writer was last at the first slot. */
	u64 lap;
	/* Below this count a record fits before the last slot, and needs no more than putting. */
	u64 smooth;
} ____cacheline_aligned;

/* Each argument of these must fit its field of struct kst_stretch. */
static __always_inline struct kst_slot kst_head(u64 to, u64 bucket, u64 ns, u64 pid)
{
	return (struct kst_slot){ to | bucket << KST_BUCKET_SHIFT, ns | pid << KST_LENGTH_BITS };
}

static __always_inline struct kst_slot kst_tail(u64 what, u64 by, u64 stack, u64 cpu, u64 ending)
{
	u64 rest = stack | (cpu | ending << KST_CPU_BITS) << KST_STACK_BITS;

	return (struct kst_slot){ what, by | rest << KST_PID_BITS };
}

static __always_inline u64 kst_head_to(struct kst_slot head)
{
	return head.low % BIT(KST_TIME_BITS);
}

static __always_inline u64 kst_head_length(struct kst_slot head)
{
	bool has_stack = head.low & KST_IS_BRIEF &&
			 head.low >> KST_BUCKET_SHIFT >= KST_FIRST_REASON;

	return head.high & (has_stack ? BIT(KST_BRIEF_WAIT_BITS) - 1 : KST_MAX_LENGTH);
}

/* The slot to write after @count of them. Unless it @may_wrap, the count is a smooth one. */
static __always_inline struct kst_slot *kst_ring_next(struct kst_ring *ring, u64 count,
						      bool may_wrap)
{
	if (may_wrap && unlikely(count - ring->lap == ring->size))
		ring->lap = count;
	return &ring->slots[count - ring->lap];
}

/* For a stretch on the ring's CPU that has no cause and no ending, and is over. */
static __always_inline bool kst_is_brief(enum kst_bucket bucket, u64 ns)
{
	return bucket < KST_FIRST_REASON ? ns <= KST_MAX_LENGTH :
					   bucket <= KST_PREEMPTED && ns < BIT(KST_BRIEF_WAIT_BITS);
}

/* A run has 0 for its @stack. */
static __always_inline void kst_ring_put_brief(struct kst_ring *ring, struct kst_slot head,
					       u64 stack, bool may_wrap)
{
	u64 written = ring->written;

	head.low |= KST_IS_BRIEF;
	head.high |= stack << KST_BRIEF_WAIT_BITS;
	/* A reader that sees part of this record sees the count that makes its slot stale. */
	smp_wmb();
	*kst_ring_next(ring, written, may_wrap) = head;
	/* Pairs with the acquire in kst_ring_written(). */
	smp_store_release(&ring->written, written + 1);
}

static __always_inline void kst_ring_put_long(struct kst_ring *ring, struct kst_slot head,
					      struct kst_slot tail, bool may_wrap)
{
	u64 written = ring->written;

	smp_wmb(); /* as in kst_ring_put_brief() */
	*kst_ring_next(ring, written, may_wrap) = tail;
	*kst_ring_next(ring, written + 1, may_wrap) = head;
	WRITE_ONCE(ring->nr_long, ring->nr_long + 1);
	smp_store_release(&ring->written, written + 2); /* likewise */
}

static inline void kst_ring_put(struct kst_ring *ring, const union kst_record *record)
{
	const struct kst_stretch *stretch = &record->stretch;
	union kst_halves whole = { *record };

	if (!stretch->is_naming && !stretch->what && !stretch->ending && !stretch->unfinished &&
	    stretch->cpu == ring->cpu && kst_is_brief(stretch->bucket, stretch->ns))
		kst_ring_put_brief(ring, whole.halves[0], stretch->stack, true);
	else
		kst_ring_put_long(ring, whole.halves[0], whole.halves[1], true);
}

static inline u64 kst_ring_written(const struct kst_ring *ring)
{
	return smp_load_acquire(&ring->written); /* see kst_ring_put_brief() */
}

/*
 * Copies the record that ends where @end slots had been written, and moves @end to its start. False
 * if there is none, or the writer has come round to it. Start from kst_ring_written().
 */
static __always_inline bool kst_ring_get(const struct kst_ring *ring, u64 *end,
					 union kst_record *copy)
{
	struct kst_slot head, tail;

	if (!*end)
		return false;
	head = ring->slots[--*end % ring->size];
	if (head.low & KST_IS_BRIEF) {
		u64 stack = (head.high & KST_MAX_LENGTH) - kst_head_length(head);

		head.low -= KST_IS_BRIEF;
		head.high -= stack;
		tail = kst_tail(0, 0, stack >> KST_BRIEF_WAIT_BITS, ring->cpu, 0);
	} else {
		tail = ring->slots[--*end % ring->size];
	}
	*copy = ((union kst_halves){ .halves = { head, tail } }).record;
	smp_rmb(); /* see kst_ring_put_brief() */
	/* The writer may be filling the two slots that come after its count. */
	return READ_ONCE(ring->written) - *end < ring->size - 1;
}

/*
 * Quickly moves @end back past some of the stretches that begin at @time or later. If what it read
 * was being overwritten, the next kst_ring_get() fails.
 */
static inline void kst_ring_skip(const struct kst_ring *ring, u64 *end, u64 time)
{
	u32 at = *end % ring->size, first = at, last = at - min(at, KST_SKIPPED_SLOTS);

	while (at > last + 1) {
		struct kst_slot head = ring->slots[at - 1];

		if (head.low & KST_IS_NAMING || kst_head_to(head) - kst_head_length(head) < time)
			break;
		at -= head.low & KST_IS_BRIEF ? 1 : 2;
	}
	*end -= first - at;
}

/* Copies each record in turn to @copy, from the newest on. Process context. */
#define kst_for_each_record(ring, end, copy) \
	for (u64 end = kst_ring_written(ring); kst_ring_get(ring, &end, copy); kst_relax(end & ~1))

#endif
