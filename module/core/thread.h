/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of a live thread.
 *
 * A thread's probes never run at once: they hold its run-queue lock, or run in
 * the thread itself with preemption off. They are "the owner" below. The only
 * other writer is "the walker": process context that holds kst_mutex.
 */
#ifndef KSTALL_CORE_THREAD_H
#define KSTALL_CORE_THREAD_H

#include "history.h"
#include "name.h"

struct kst_who {
	union kst_name comm;
	u32 pid;
};

/* A time for which one thread had a lock. */
struct kst_tenure {
	u64 from;
	u64 to;
	struct kst_who who;
};

#define KST_NOBODY ((struct kst_who){ .comm.text = "[none]" })
#define KST_IDLE ((struct kst_who){ .comm.text = "[idle]" })

enum kst_fault {
	KST_NO_FAULT,
	KST_FAULT_TRAP, /* an exception, which may have failed since: that has no end */
	KST_FAULT_GUP, /* a call of get_user_pages(), which may turn out to take none */
};

enum kst_chore {
	KST_NO_CHORE,
	KST_CHORE_DONE, /* in its present stay on the CPU */
	KST_IN_CHORE,
};

/* The second word of the keys that have a thread's stack. */
union kst_detail {
	struct {
		/* Its id in the open window, or 0. Walker; owner at fork; whoever renames it. */
		u32 name;
		/* A kst_why(). Owner. */
		u32 why;
	};
	u64 word;
};

struct kst_thread {
	/* Its task's address, or a state; see slots.h. */
	unsigned long key;
	/* The time booked so far, and the bucket since then; see ledger.h. Owner and walker. */
	u64 mark;
	/* The start of this wait, or of this stay on a CPU. Owner. */
	u64 since;
	/* Its row in the open window, or 0. Walker; owner at fork. */
	u32 row;
	/* Where it left the CPU. Owner; the walker fills in a missing one. */
	u32 stack;
	unsigned long wchan;
	/* When its waker let it go, until a CPU has queued it; else 0. Waker, then owner. */
	u64 woken;
	/* NULL unless locks' holders are being followed. Walker; owner at fork. */
	struct kst_history *history;

	/* Walker; owner at fork. */
	bool in_pids;
	bool selected;
	/* The hooks were attached after the interval at @since began. Owner. */
	bool partial;
	/* An enum kst_chore, for a kworker. Itself. */
	u8 chore;

	/* What it is in the middle of. Owner. */
	union {
		struct {
			u8 spin_depth : 7, lock_spins : 1;
			u8 reclaim_depth;
			u8 fault; /* an enum kst_fault */
			u8 softirq; /* on PREEMPT_RT, one more than its number */
		};
		u32 amid; /* 0 if it is none of these */
	};
	const void *lock;

	struct kst_who who;
	/* The user stack that goes with @stack. Owner; the walker fills in a missing one. */
	u32 user;
	/* Written by the waker, which holds the thread's pi_lock. */
	u32 waker_stack;
	struct kst_who waker;
	u32 waker_user;

	u32 tgid;
	/* When it last moved to another CPU's queue. Owner. */
	u64 queued;
	/* Its row in the open window, which it keeps while it is not selected. As @row. */
	u32 own_row;
	/* The kernel's count of its faults when @fault began. Owner. */
	u32 faults_before;
	/* The mark says which applies. All have the same name, and the first has no why. */
	union kst_detail details[4];
	/* When its cause last changed, if that was after @since. Whoever changes it. */
	u64 cause_since;
	/* The object of a wait for a futex. Owner; the walker fills in a missing one. */
	unsigned long futex;
	/* Those of the lock and of the reclaim that it is in the middle of. Owner. */
	u32 lock_why;
	u32 reclaim_why;
	/* These are about the present wait. The owner clears them as it begins. */
	union {
		struct {
			/* It has more to it than a cause: see causes/clues.h. As @futex. */
			bool watched;
			/* A thread of a program has ended it, and not by a signal. Waker. */
			bool by_thread;
			u8 ending; /* an enum kst_ending. Waker. */
		};
		u32 wait_flags;
	};
	/* The pid that goes with @ending, or that of a new thread's parent. Waker; owner at fork. */
	u32 ender;
	/* Unlike its slot, its row and its pid, this is never another thread's. Not 0. */
	u64 serial;
	/* The time up to which the timeline has it, and its page faults since. Owner and walker. */
	u64 traced;
	u32 faults_ns;
	/* The low half of the last mark that the walker or hindsight has given it. */
	u32 walked;
	/* A bit for each listener whose pids have it. Walker; owner at fork. */
	u8 listeners;
	/* That of its softirq, or 0 if that is its own work. Owner. */
	u16 softirq_object;

	/* These outlast it. */
	u32 slot;
	struct kst_thread *next_free;
} ____cacheline_aligned;

#endif
