// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel knows of a futex only its address and the value to wait on. What it stands for shows
 * in that value and in the words around it, which each library lays out in its own way. They are
 * the program's and prove nothing, so an owner must also be a thread that could have the lock.
 */

#include <linux/pid_namespace.h>
#include <uapi/linux/futex.h>

#include "base/clock.h"
#include "clues.h"
#include "futex.h"
#include "ustack/regs.h"

/* The value of a mutex that has waiters, in glibc, Rust and Go. */
#define CONTENDED 2
#define RUST_WRITE_LOCKED 0x7fffffff
#define MUSL_PRIVATE 128
/* A waiter of musl's keeps its word this close to its stack pointer, and a thread its state to its TLS. */
#define NEARBY 512

struct waiter {
	struct task_struct *task;
	struct mm_struct *mm; /* NULL for the current task's */
	unsigned long address;
	unsigned long sp;
	u32 value;
	int command;
	bool shared;
	bool timed;
};

/* Under RCU, which keeps the task's stack. */
static struct waiter waiter_of(struct task_struct *task, struct mm_struct *mm)
{
	struct waiter waiter = { task, mm, kst_futex_address(task), .command = FUTEX_WAIT_BITSET };
	const struct pt_regs *regs = kst_user_regs(task);
	int nr = kst_syscall(task);

	waiter.sp = regs ? regs->sp : 0;
	if (likely(nr == __NR_futex)) {
		int operation = kst_syscall_arg(task, 1);

		waiter.value = kst_syscall_arg(task, 2);
		waiter.command = operation & FUTEX_CMD_MASK;
		waiter.shared = !(operation & FUTEX_PRIVATE_FLAG);
		waiter.timed = kst_syscall_arg(task, 3);
	} else if (nr == KST_NR_FUTEX_WAIT) {
		waiter.value = kst_syscall_arg(task, 1);
		waiter.shared = !(kst_syscall_arg(task, 3) & FUTEX_PRIVATE_FLAG);
		waiter.timed = kst_syscall_arg(task, 4);
	} else if (nr == __NR_restart_syscall) {
		waiter.value = task->restart_block.futex.val;
		waiter.timed = true;
	}
	return waiter;
}

/* The word that lies @n words from the futex, or all ones if it can't be read. */
static u32 word(const struct waiter *waiter, long n)
{
	unsigned long address = untagged_addr(waiter->address) + n * sizeof(u32);
	u32 value = U32_MAX;

	if (!waiter->mm)
		return copy_from_user_nofault(&value, (void __user *)address, sizeof(value)) ?
			       U32_MAX :
			       value;
	/* Its holder may be the very stall that is being looked for. */
	if (mmap_read_trylock(waiter->mm)) {
		kst_read_resident(waiter->mm, address, &value, sizeof(value));
		mmap_read_unlock(waiter->mm);
	}
	return value;
}

/* The thread with @tid in the waiter's pid namespace, or NULL. Under RCU. */
static struct task_struct *task_named(const struct waiter *waiter, u32 tid)
{
	struct pid_namespace *namespace = task_active_pid_ns(waiter->task);

	if (!namespace || tid > FUTEX_TID_MASK)
		return NULL;
	return pid_task(find_pid_ns(tid, namespace), PIDTYPE_PID);
}

static bool is_joined(const struct waiter *waiter)
{
	const struct task_struct *task;
	bool joined;

	rcu_read_lock();
	task = task_named(waiter, waiter->value);
	joined = task && (unsigned long)READ_ONCE(task->clear_child_tid) == waiter->address;
	rcu_read_unlock();
	return joined;
}

/* False unless @tid is a thread that can reach the futex. */
static bool find_owner(const struct waiter *waiter, u32 tid, struct kst_who *owner)
{
	struct task_struct *task;
	bool found;

	rcu_read_lock();
	task = task_named(waiter, tid);
	found = task && task->mm && (waiter->shared || task->mm == waiter->task->mm);
	if (found)
		*owner = kst_who_is(kst_thread_of(task), task);
	rcu_read_unlock();
	return found;
}

/* In glibc: the word, a count, the owner, the number of users, and the kind. */
static bool is_glibc_mutex(const struct waiter *waiter)
{
	return word(waiter, 3) - 1 < FUTEX_TID_MASK && word(waiter, 4) < 1024;
}

/*
 * In glibc: the readers' state, the writers', a futex for each, two zeroes, and the writer.
 * Returns the position of the first, or 0.
 */
static int glibc_rwlock(const struct waiter *waiter)
{
	int first = waiter->address % sizeof(u64) ? -3 : -2;
	u32 writers = word(waiter, first + 3);

	if (word(waiter, first) & 2 && word(waiter, first + 2) <= 3 &&
	    (writers == 1 || writers == 3) && !word(waiter, first + 4) && !word(waiter, first + 5))
		return first;
	return 0;
}

/* KST_NO_CAUSE if it looks like a mutex, but only as a counter may by chance. */
static enum kst_cause judge_small(const struct waiter *waiter, struct kst_who *owner)
{
	int rwlock;

	if (waiter->value == CONTENDED && is_glibc_mutex(waiter) &&
	    find_owner(waiter, word(waiter, 2), owner))
		return KST_FOR_MUTEX;
	rwlock = waiter->command == FUTEX_WAIT_BITSET ? glibc_rwlock(waiter) : 0;
	if (rwlock) {
		find_owner(waiter, word(waiter, rwlock + 6), owner);
		return KST_FOR_MUTEX;
	}
	if (waiter->value != CONTENDED || waiter->address - waiter->sp < NEARBY)
		return KST_FOR_CONDITION;
	return KST_NO_CAUSE;
}

/* A value with FUTEX_WAITERS: a robust mutex, or one of musl's, which has its type before it. */
static enum kst_cause judge_flagged(const struct waiter *waiter, struct kst_who *owner)
{
	u32 tid = waiter->value & FUTEX_TID_MASK, type;

	/* Those are a parked thread of Rust's and a semaphore of musl's, unless it is an rwlock. */
	if (waiter->value == U32_MAX || waiter->value == FUTEX_WAITERS)
		return tid && waiter->command == FUTEX_WAIT && word(waiter, 1) - 1 < S32_MAX &&
				       word(waiter, 2) == (waiter->shared ? MUSL_PRIVATE : 0) ?
			       KST_FOR_MUTEX :
			       KST_FOR_CONDITION;
	type = word(waiter, -1) & ~MUSL_PRIVATE;
	if (word(waiter, 2) == tid || (type && type < 16))
		return find_owner(waiter, tid, owner) ? KST_FOR_MUTEX : KST_FOR_CONDITION;
	/* musl's other locks keep EBUSY or a small count there. */
	return tid < 1024 && waiter->command == FUTEX_WAIT ? KST_FOR_MUTEX : KST_FOR_CONDITION;
}

static enum kst_cause judge(const struct waiter *waiter, struct kst_who *owner)
{
	if (waiter->command == FUTEX_LOCK_PI || waiter->command == FUTEX_LOCK_PI2) {
		find_owner(waiter, word(waiter, 0) & FUTEX_TID_MASK, owner);
		return KST_FOR_MUTEX;
	}
	if (!waiter->value || waiter->command == FUTEX_WAIT_REQUEUE_PI)
		return KST_FOR_CONDITION;
	if (waiter->shared && is_joined(waiter))
		return KST_FOR_CHILD;
	if (waiter->value == CONTENDED || waiter->value == CONTENDED + 1)
		return judge_small(waiter, owner);
	if (waiter->value & FUTEX_WAITERS)
		return judge_flagged(waiter, owner);
	return waiter->value == RUST_WRITE_LOCKED ? KST_FOR_MUTEX : KST_FOR_CONDITION;
}

/* A condition variable of glibc's takes turns between two words. */
static bool is_same(unsigned long a, unsigned long b)
{
	return (a ^ b) < sizeof(u64);
}

enum kst_cause kst_futex_cause(struct kst_thread *thread, struct task_struct *task,
			       struct mm_struct *mm)
{
	struct kst_who owner = {};
	struct kst_clues *clues;
	enum kst_cause cause;
	struct waiter waiter;
	bool timed;

	rcu_read_lock();
	waiter = waiter_of(task, mm);
	rcu_read_unlock();
	cause = judge(&waiter, &owner);
	timed = waiter.timed && cause == KST_FOR_CONDITION;
	if (timed && is_same(waiter.address, kst_clues_of(thread)->series.futex))
		waiter.address = kst_clues_of(thread)->series.futex;
	WRITE_ONCE(thread->futex, waiter.address);
	if (cause && cause != KST_FOR_MUTEX && !timed)
		return cause;

	clues = kst_watch(thread, cause ?: KST_FOR_CONDITION,
			  kst_hash_add(waiter.shared ? 0 : task->tgid,
				       timed ? waiter.address / sizeof(u64) : waiter.address));
	clues->owner = owner;
	clues->seen = owner.pid ? kst_now() : 0;
	clues->doubtful = !cause;
	clues->timed = timed;
	if (timed && is_same(waiter.address, clues->contended))
		clues->cause = KST_FOR_MUTEX;
	if (timed && clues->series.futex != waiter.address)
		clues->series = (struct kst_series){ waiter.address };
	return clues->cause;
}

enum kst_cause kst_futex_woken(struct kst_thread *thread, struct task_struct *task)
{
	const struct kst_thread *waker = kst_current();
	struct kst_clues *clues = kst_clues_of(thread);
	struct waiter waiter = { .address = thread->futex };

	if (!waker || current->mm != task->mm)
		return clues->cause;
	/* A parked worker is given its job by a thread that never waits for one itself. */
	if (clues->timed && clues->series.start &&
	    is_same(thread->futex, kst_clues_of(waker)->series.futex)) {
		clues->contended = thread->futex;
		return KST_FOR_MUTEX;
	}
	if (!clues->doubtful)
		return clues->cause;
	if (abs((long)(waiter.address - kst_thread_pointer(current))) < NEARBY)
		return KST_FOR_CHILD;
	/* An unlock lowers the word, where a counter would have gone up. */
	return word(&waiter, 0) <= CONTENDED ? KST_FOR_MUTEX : KST_FOR_CONDITION;
}
