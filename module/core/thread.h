/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of each live thread, in a table keyed by task pointer.
 *
 * A thread's probes never run at once: they hold its run-queue lock, or run in
 * the thread itself with preemption off. They are "the owner" below. The only
 * other writer is "the walker": process context that holds kst_mutex. Only the
 * walker frees slots, so a thread that it has found may die, but stays itself.
 */
#ifndef KSTALL_CORE_THREAD_H
#define KSTALL_CORE_THREAD_H

#include "history.h"
#include "name.h"

#define KST_THREAD_PROBES 64

/* Keys other than a task's address. */
enum {
	KST_KEY_FREE = 0,
	KST_KEY_BUSY = 1, /* or'ed into the address while the slot is being filled */
	KST_KEY_DEAD = 2,
	KST_KEY_DRAINING = 4, /* dead, and free after the next grace period */
};

struct kst_who {
	union kst_name comm;
	u32 pid;
};

#define KST_NOBODY ((struct kst_who){ .comm.text = "[none]" })
#define KST_IDLE ((struct kst_who){ .comm.text = "[idle]" })

enum kst_fault {
	KST_NO_FAULT,
	KST_FAULT_TRAP, /* an exception, which may have failed since: that has no end */
	KST_FAULT_GUP, /* a call of get_user_pages(), which may turn out to take none */
};

struct kst_thread {
	/* The time booked so far, and the bucket since then; see ledger.h. Owner and walker. */
	u64 mark;
	/* The start of this wait, or of this stay on a CPU. Owner. */
	u64 since;
	/* Its row in the open window, or 0. Walker; owner at fork. */
	u32 row;
	/* Where it left the CPU. Owner; the walker fills in a missing one. */
	u32 stack;
	unsigned long wchan;

	/* What it is in the middle of. Owner. */
	const void *lock;
	u8 spin_depth;
	u8 reclaim_depth;
	bool lock_spins;
	u8 fault; /* an enum kst_fault */
	/* The hooks were attached after the interval at @since began. Owner. */
	bool partial;

	/* Walker; owner at fork. */
	bool in_pids;
	bool selected;

	/* When it last moved to another CPU's queue. Owner. */
	u64 queued;
	/* NULL unless locks' holders are being followed. Walker; owner at fork. */
	struct kst_history *history;

	struct kst_who who;
	u32 tgid;
	/* Written by the waker, which holds the thread's pi_lock. */
	u32 waker_stack;
	struct kst_who waker;
	u32 waker_user;
	/* The user stack that goes with @stack. Owner; the walker fills in a missing one. */
	u32 user;

	/* When its waker let it go, until a CPU has queued it; else 0. Waker, then owner. */
	u64 woken;
	/* Its row in the open window, which it keeps while it is not selected. As @row. */
	u32 own_row;
	/* The kernel's count of its faults when @fault began. Owner. */
	u32 faults_before;
} ____cacheline_aligned;

struct kst_threads {
	unsigned long *keys;
	struct kst_thread *slots;
	u32 homes;
	/* The last slot. Searches run on past the last home instead of wrapping. */
	u32 mask;
};

int kst_threads_init(struct kst_threads *threads, u32 count);
void kst_threads_destroy(struct kst_threads *threads);
struct kst_thread *kst_threads_search(const struct kst_threads *threads, const void *task,
				      u32 home);
struct kst_thread *kst_threads_claim(struct kst_threads *threads, const void *task);
bool kst_threads_littered(const struct kst_threads *threads, const void *task);
void kst_threads_publish(struct kst_threads *threads, struct kst_thread *thread, const void *task);
bool kst_threads_bury(struct kst_threads *threads, struct kst_thread *thread, const void *task);

static inline u32 kst_threads_home(const struct kst_threads *threads, const void *task)
{
	return (kst_hash_add(0, (unsigned long)task) >> 32) * threads->homes >> 32;
}

/* Any context. */
static __always_inline struct kst_thread *kst_threads_find(const struct kst_threads *threads,
							   const void *task)
{
	size_t slot = kst_threads_home(threads, task);

	/* Pairs with the release in kst_threads_publish(). */
	if (likely(smp_load_acquire(&threads->keys[slot]) == (unsigned long)task))
		return &threads->slots[slot];
	return kst_threads_search(threads, task, slot);
}

/* The live task in @slot, or NULL. */
static inline void *kst_threads_task(const struct kst_threads *threads, u32 slot)
{
	/* Pairs with the release in kst_threads_publish(). */
	unsigned long key = smp_load_acquire(&threads->keys[slot]);

	return key & (KST_KEY_BUSY | KST_KEY_DEAD | KST_KEY_DRAINING) ? NULL : (void *)key;
}

#endif
