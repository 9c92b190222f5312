/* SPDX-License-Identifier: GPL-2.0 */
/* What each of a window's tallies holds. */
#ifndef KSTALL_CORE_ENTRIES_H
#define KSTALL_CORE_ENTRIES_H

#include "tally.h"
#include "thread.h"

enum kst_tally_id {
	KST_WAITS,
	KST_WAKES,
	KST_PREEMPTORS,
	KST_LOCK_WAITS,
	KST_SPILLED_LOCKS,
	KST_HOLDERS,
	KST_FUTEXES,
	KST_SAMPLES,
	KST_CAUSES,
	KST_OWNERS,
	KST_DIRTIERS,
	KST_NR_TALLIES,
};

/* Those that are booked only when a wait ends. */
#define KST_ANNEX_TALLIES                                                                \
	(BIT(KST_WAKES) | BIT(KST_PREEMPTORS) | BIT(KST_FUTEXES) | BIT(KST_LOCK_WAITS) | \
	 BIT(KST_SPILLED_LOCKS) | BIT(KST_OWNERS))

/*
 * Every key starts with a place: a row, a bucket, a stack and a user stack in one word.
 * Folding exited threads relies on that to move their entries.
 */
#define KST_ID_BITS 20
#define KST_ID_MASK (BIT(KST_ID_BITS) - 1)
#define KST_MAX_IDS 1000000

static inline u64 kst_place(u32 row, enum kst_bucket bucket, u32 stack)
{
	return row | (u64)stack << KST_ID_BITS | (u64)bucket << 60;
}

/* To be or'ed into a place. */
static inline u64 kst_with_user(u32 user)
{
	return (u64)user << 2 * KST_ID_BITS;
}

static inline u32 kst_place_user(u64 place)
{
	return place >> 2 * KST_ID_BITS & KST_ID_MASK;
}

static inline u32 kst_place_row(u64 place)
{
	return place & KST_ID_MASK;
}

static inline u32 kst_place_stack(u64 place)
{
	return place >> KST_ID_BITS & KST_ID_MASK;
}

static inline enum kst_bucket kst_place_bucket(u64 place)
{
	return place >> 60;
}

static inline u64 kst_place_move(u64 place, u32 row)
{
	return (place & ~KST_ID_MASK) | row;
}

/* What splits a bucket further: a cause, and the id of its object. 0 is neither. */
static inline u32 kst_why(u8 cause, u32 object)
{
	return object << 8 | cause;
}

/* For a kst_why(), and for a kst_what(). */
static inline enum kst_cause kst_why_cause(u64 why)
{
	return why & 0xff;
}

/* The cause that @what names, or else the one that @bucket has by itself. */
static inline enum kst_cause kst_cause_in(enum kst_bucket bucket, u64 what)
{
	return kst_why_cause(what) ?: kst_plain_cause(bucket);
}

static inline u64 kst_why_object(u64 why)
{
	return why >> 8;
}

/* Like @why, but with @futex for its object where the cause has an address. */
static inline u64 kst_what(u32 why, unsigned long futex)
{
	return kst_cause_has_address(why) ? futex << 8 | why : why;
}

static inline u64 kst_detail(u32 name, u32 why)
{
	return ((union kst_detail){ .name = name, .why = why }).word;
}

static inline u32 kst_detail_name(u64 detail)
{
	return ((union kst_detail){ .word = detail }).name;
}

static inline u32 kst_detail_why(u64 detail)
{
	return ((union kst_detail){ .word = detail }).why;
}

#define KST_DETAILED_TALLIES (BIT(KST_WAITS) | BIT(KST_WAKES) | BIT(KST_SAMPLES))

/* Off-CPU time by thread, reason and stack. */
struct kst_wait_entry {
	u64 place;
	u64 detail;
	u64 ns;
	u64 count;
};

#define KST_WAIT_SHAPE ((struct kst_shape){ .keys = 2, .sums = 2 })

/* Another thread as part of a key: a struct kst_who without padding. */
struct kst_party {
	u64 pid;
	union kst_name comm;
};

/* In the pid of a party that has exited. No probe makes such a key, and the pid itself then goes. */
#define KST_GONE (1ull << 32)

static inline struct kst_party kst_party(const struct kst_who *who)
{
	return (struct kst_party){ who->pid, who->comm };
}

/* The part of a thread's waits at one place that one waker ended, whatever their causes. */
struct kst_wake_entry {
	u64 place;
	u64 detail;
	struct kst_party waker;
	u64 waker_place; /* only its two stacks */
	u64 ns;
	u64 count;
};

#define KST_WAKE_SHAPE ((struct kst_shape){ .keys = 6, .sums = 2 })

/* Who had the CPU that a thread waited for. */
struct kst_preemptor_entry {
	u64 place;
	struct kst_party by;
	u64 ns;
	u64 estimated_ns;
};

#define KST_PREEMPTOR_SHAPE ((struct kst_shape){ .keys = 4, .sums = 2 })

enum kst_lock_type {
	KST_NO_LOCK,
	KST_SPINLOCK,
	KST_RWLOCK,
	KST_RT_SPINLOCK, /* this and the next sleep */
	KST_RT_RWLOCK,
	KST_MUTEX,
	KST_RWSEM,
	KST_RT_MUTEX,
	KST_PERCPU_RWSEM,
	KST_SEMAPHORE,
};

union kst_lock_names {
	struct {
		u16 name; /* a label, as is the caller */
		u16 caller;
		u32 type;
	};
	u64 word;
};

/* A thread's waits for one lock from one caller. Spilled ones have no row and no address. */
struct kst_lock_entry {
	u64 place;
	u64 addr;
	union kst_lock_names names;
	u64 ns;
	u64 count;
	u64 max_ns;
	u64 max_waiters;
};

#define KST_LOCK_SHAPE ((struct kst_shape){ .keys = 3, .sums = 2, .maxima = 2 })

/* Waiting for one lock, by what its holder did. The place has the holder's stack, and no row. */
struct kst_holder_entry {
	u64 place;
	u64 addr;
	struct kst_party holder;
	u64 ns[KST_NR_BUCKETS + 1]; /* the last is KST_UNKNOWN */
};

#define KST_HOLDER_SHAPE ((struct kst_shape){ .keys = 5, .sums = KST_NR_BUCKETS + 1 })

struct kst_futex_entry {
	u64 place;
	u64 addr;
	struct kst_party waker;
	u64 ns;
	u64 count;
	u64 max_ns;
};

#define KST_FUTEX_SHAPE ((struct kst_shape){ .keys = 5, .sums = 2, .maxima = 1 })

/*
 * The part of a thread's bucket that one cause and object took. An interrupt takes its time from
 * the entry of a stretch that is yet to be booked, so @ns can be below zero for a while.
 */
struct kst_cause_entry {
	u64 place;
	u64 what;
	u64 ns;
	u64 count;
	u64 woken_ns; /* of the waits that a thread ended */
	u64 max_ns;
};

#define KST_CAUSE_SHAPE ((struct kst_shape){ .keys = 2, .sums = 3, .maxima = 1 })

/* The part of that for which one thread had the lock, or the other end. */
struct kst_owner_entry {
	u64 place;
	u64 what;
	struct kst_party owner;
	u64 ns;
	u64 count;
	u64 max_ns;
};

#define KST_OWNER_SHAPE ((struct kst_shape){ .keys = 5, .sums = 2, .maxima = 1 })

/* What a thread, selected or not, has dirtied on a disk. The place has no row. */
struct kst_dirtier_entry {
	u64 place;
	u64 what;
	struct kst_party writer;
	u64 bytes;
};

#define KST_DIRTIER_SHAPE ((struct kst_shape){ .keys = 5, .sums = 1 })

/* Samples by thread, bucket, stack and address. An idle task's have no row, and no known bucket. */
struct kst_sample_entry {
	u64 place;
	u64 detail;
	u64 ip;
	u64 kind;
	u64 weight;
	u64 count;
};

#define KST_SAMPLE_SHAPE ((struct kst_shape){ .keys = 4, .sums = 2 })

static inline u64 kst_sample_kind(u8 event, enum kst_context context, enum kst_irqs irqs)
{
	return event | context << 8 | irqs << 16;
}

static inline u8 kst_kind_source(u64 kind)
{
	return kind & 0xff;
}

static inline enum kst_context kst_kind_context(u64 kind)
{
	return kind >> 8 & 0xff;
}

static inline enum kst_irqs kst_kind_irqs(u64 kind)
{
	return kind >> 16;
}

/* Keeps of a sample's address what does not depend on where its program was loaded. */
static inline void kst_sample_blur(struct kst_sample_entry *sample)
{
	if (kst_kind_context(sample->kind) == KST_IN_USER)
		sample->ip &= KST_LEAF_MASK;
	else if (!kst_place_stack(sample->place)) /* nothing says if its module has gone */
		sample->ip = 0;
}

/* An entry of any tally. */
union kst_entry {
	u64 place;
	struct kst_wait_entry wait;
	struct kst_wake_entry wake;
	struct kst_preemptor_entry preemptor;
	struct kst_holder_entry holder;
	struct kst_futex_entry futex;
	struct kst_sample_entry sample;
	struct kst_cause_entry cause;
	struct kst_owner_entry owner;
	struct kst_dirtier_entry dirtier;
	u64 words[sizeof(struct kst_holder_entry) / sizeof(u64)];
};

#endif
