// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/sched/task.h>

#include "base/context.h"
#include "base/error.h"
#include "causes/lockinfo.h"
#include "contention.h"
#include "events/events.h"
#include "kstack/text.h"
#include "threads/selection.h"
#include "threads/table.h"

/* A wait for a sleeping lock follows its thread. */
struct sleeper {
	struct kst_history history;
	struct kst_lock_wait wait;
	struct kst_queue_reading reading;
} ____cacheline_aligned;

/* A spin stays on its CPU, where each context can have one. */
static DEFINE_PER_CPU(struct kst_lock_wait, spins[KST_NR_LEVELS]);
static struct kst_extra sleepers;
static struct kst_queue *queues;

static struct sleeper *sleeper_of(const struct kst_thread *thread)
{
	return kst_extra_of(&sleepers, thread);
}

static struct kst_lock_wait *own_spin(void)
{
	return this_cpu_ptr(&spins[interrupt_context_level()]);
}

/*
 * Cuts a segment. Its holder is confirmed if it still owns the lock, or is
 * @releaser. While the lock has no owner, it is taken to be waiting for @heir.
 */
static void cut(struct kst_queue *queue, const struct kst_lock_use *use, u64 now,
		const struct kst_thread *releaser, const struct kst_thread *heir, bool more)
{
	int selected = atomic_read(&queue->selected);
	struct kst_ledger *ledger = kst_open_ledger();
	const struct kst_thread *owner;
	bool readers;

	if (!kst_queue_take(queue, use->addr))
		return;
	owner = kst_lock_holder(use->addr, use->names.type, &readers);
	if (queue->has_readers) {
		kst_queue_sum_readers(ledger, queue, now, selected);
		if (releaser)
			kst_queue_credit_reader(ledger, queue, use->addr, now, releaser);
	} else if (queue->holder &&
		   ((queue->holder == owner && !readers) || queue->holder == releaser)) {
		kst_queue_credit(ledger, queue, use->addr, now, selected);
	}
	/* The lock goes on saying that it has readers after the last has left. */
	if (readers && more && !(releaser && heir)) {
		if (!queue->has_readers || releaser)
			kst_queue_open_readers(queue, owner, now);
	} else {
		owner = !more ? NULL : owner && !readers ? owner : heir;
		/* The current thread can own the lock only at the end of its wait. */
		kst_queue_open(queue, owner,
			       owner && READ_ONCE(owner->lock) == use->addr &&
				       owner != kst_current(),
			       now);
	}
	kst_queue_release(queue);
}

/* The label of the lock that the current thread has just begun to wait for. */
u16 kst_contention_name(const struct kst_thread *thread, enum kst_lock_type type)
{
	return (kst_lock_spins_only(type) ? own_spin() : &sleeper_of(thread)->wait)->use.names.name;
}

/* NULL unless the wait is for a lock whose holders can be followed. Safe from other CPUs. */
static struct kst_queue *held_queue(const struct kst_lock_wait *wait)
{
	if (!READ_ONCE(wait->active) || !kst_lock_has_owner(wait->use.names.type))
		return NULL;
	return READ_ONCE(wait->queue);
}

/* The pid of the thread that has the lock which @thread is waiting for, or 0. */
u32 kst_contention_holder(const struct kst_thread *thread)
{
	const struct kst_queue *queue = held_queue(&sleeper_of(thread)->wait);
	const struct kst_thread *holder = queue ? kst_queue_holder(queue) : NULL;

	return holder && holder != thread ? holder->who.pid : 0;
}

static void start_wait(struct kst_lock_wait *wait, struct kst_thread *thread, const void *lock,
		       enum kst_lock_type type, bool reads, u64 now, const unsigned long *here)
{
	u32 waiters = 1;

	wait->use.addr = lock;
	wait->unreported = !lock;
	wait->use.names = (union kst_lock_names){ .type = type };
	wait->start = now;
	wait->partial = false;
	wait->reads = reads;
	wait->selected = thread ? thread->selected : kst_filter_is_off();
	WRITE_ONCE(wait->queue, lock ? kst_queue_enter(queues, lock, &waiters) : NULL);
	wait->waiters = waiters;
	kst_lock_describe(&wait->use, kst_walk_here(here), current->mm);
	WRITE_ONCE(wait->active, true);
	/* The walker that claims the wait sees all of it. */
	smp_store_release(&wait->owed, 1);
}

/* The lock may have changed hands unseen since the waiter last looked. */
void kst_contention_sleeps(struct kst_thread *thread, u64 now)
{
	struct kst_lock_wait *wait = &sleeper_of(thread)->wait;
	struct kst_queue *queue = held_queue(wait);
	const struct kst_thread *owner;
	bool readers;

	if (!queue)
		return;
	owner = kst_lock_holder(wait->use.addr, wait->use.names.type, &readers);
	if (readers ? !READ_ONCE(queue->has_readers) : owner && owner != kst_queue_holder(queue))
		cut(queue, &wait->use, now, NULL, NULL, true);
}

void kst_contention_begin(struct kst_thread *thread, const void *lock, enum kst_lock_type type,
			  bool reads, u64 now, const unsigned long *here)
{
	struct sleeper *sleeper;
	struct kst_queue *queue;

	if (kst_lock_spins_only(type)) {
		/* The wait_lock inside another lock is part of the wait for that one. */
		if (!own_spin()->active && !(thread && thread->lock))
			start_wait(own_spin(), thread, lock, type, reads, now, here);
		return;
	}
	if (!thread)
		return;
	if (thread->lock == lock) {
		kst_contention_sleeps(thread, now);
		return;
	}

	sleeper = sleeper_of(thread);
	start_wait(&sleeper->wait, thread, lock, type, reads, now, here);
	queue = held_queue(&sleeper->wait);
	if (!queue)
		return;
	cut(queue, &sleeper->wait.use, now, NULL, NULL, true);
	if (sleeper->wait.selected)
		atomic_inc(&queue->selected);
	kst_queue_read(queue, &sleeper->reading);
}

void kst_contention_woken(struct kst_thread *thread, struct task_struct *task)
{
	const struct kst_thread *waker = kst_current();
	struct kst_lock_wait *wait = &sleeper_of(thread)->wait;
	struct kst_queue *queue = held_queue(wait);
	/* A copy, since the thread may still be running and go on to another lock. */
	struct kst_lock_use use = wait->use;

	/* Neither a signal nor a fellow waiter lets go of anything. */
	if (waker && (task_sigpending(task) || waker->lock == use.addr))
		waker = NULL;
	if (queue)
		cut(queue, &use, kst_now(), waker, wait->reads ? NULL : thread,
		    kst_queue_length(queue) > 1);
}

static void book(struct kst_ledger *ledger, const struct kst_lock_wait *wait, u32 row, u64 now)
{
	u64 ns = kst_ledger_clip(ledger, max(wait->start, ledger->rows.row[row].joined), now);
	struct kst_lock_entry entry = {
		.place = kst_place(row, KST_LOCK, 0),
		.addr = (unsigned long)wait->use.addr,
		.names = wait->use.names,
		.ns = ns,
		.count = 1,
		.max_ns = ns,
		.max_waiters = wait->waiters,
	};

	if (ns && ledger->tallies[KST_LOCK_WAITS].entries)
		kst_ledger_add(ledger, KST_LOCK_WAITS, KST_LOCK_SHAPE, &entry);
}

static struct kst_holding judge(struct kst_thread *thread, u64 now)
{
	struct sleeper *sleeper = sleeper_of(thread);
	struct kst_queue *queue = held_queue(&sleeper->wait);
	struct kst_holding holding = KST_NO_HOLDING;

	if (queue && kst_queue_take(queue, sleeper->wait.use.addr)) {
		holding = kst_queue_holding(queue, &sleeper->reading, thread->who.pid,
					    sleeper->wait.start, max(now, sleeper->wait.start));
		kst_queue_release(queue);
	}
	return holding;
}

static void emit(const struct kst_thread *thread, const struct kst_lock_wait *wait, u64 now,
		 struct kst_holding holding)
{
	static const struct kst_thread softirq = { .who.comm.text = "[softirq]" };
	static const struct kst_thread irq = { .who.comm.text = "[irq]" };
	u64 ns = now - min(now, wait->start);

	if (thread)
		trace_lock(thread, current, ns, wait, &holding);
	else if (!kst_in_thread())
		trace_lock(in_hardirq() || in_nmi() ? &irq : &softirq, &init_task, ns, wait,
			   &holding);
}

/* Closes the wait's last segment, and says who held the lock if an event wants to know. */
static struct kst_holding leave_holder(struct kst_thread *thread, struct kst_queue *queue, int ret,
				       u64 now)
{
	struct kst_lock_wait *wait = &sleeper_of(thread)->wait;
	const struct kst_thread *holder = kst_queue_holder(queue);
	/* A waiter that has been spinning took the lock the moment that its holder let go. */
	bool spun = !ret && thread->since <= READ_ONCE(queue->since) &&
		    !READ_ONCE(queue->has_readers);
	bool more = kst_queue_length(queue) > 1;
	struct kst_holding holding = KST_NO_HOLDING;

	/* Its own wait for a CPU, after the lock was handed to it, is no holder's doing. */
	if (holder == thread && trace_lock_enabled())
		holding = judge(thread, now);
	if (holder || more)
		cut(queue, &wait->use, now, spun ? holder : NULL, NULL, more);
	if (holder != thread && trace_lock_enabled())
		holding = judge(thread, now);

	if (wait->selected)
		atomic_dec(&queue->selected);
	return holding;
}

void kst_contention_end(struct kst_thread *thread, const void *lock, int ret, u64 now,
			const unsigned long *here)
{
	struct kst_ledger *ledger = kst_open_ledger();
	struct kst_holding holding = KST_NO_HOLDING;
	struct kst_lock_wait *wait = own_spin();
	u32 row = thread ? READ_ONCE(thread->row) : KST_NO_ROW;

	if (!wait->active) {
		if (!thread || thread->spin_depth)
			return;
		wait = &sleeper_of(thread)->wait;
		/* A wait from before the hooks shows its lock only now. */
		if (wait->active && !wait->use.addr && !wait->unreported) {
			wait->use.addr = lock;
			kst_lock_rename(&wait->use, current->mm);
		}
	}
	if (!wait->active || wait->use.addr != lock)
		return;

	if (thread && held_queue(wait))
		holding = leave_holder(thread, wait->queue, ret, now);
	if (xchg(&wait->owed, 0) && ledger && (thread ? row : wait->selected))
		book(ledger, wait, row, now);
	if (trace_lock_enabled() && kst_is_whole(wait->partial)) {
		/* The event came into use during the wait. */
		if (unlikely(wait->use.stack == KST_STACK_LOST))
			wait->use.stack = kst_walk_store(kst_walk_here(here)).id;
		emit(thread, wait, now, holding);
	}
	if (trace_lock_cut_enabled() && wait->partial && thread)
		trace_lock_cut(KST_BEGAN_BEFORE, thread, current, kst_since(wait->start), wait,
			       &holding);

	if (wait->queue)
		kst_queue_leave(wait->queue);
	WRITE_ONCE(wait->active, false);
}

void kst_contention_awaits_readers(struct kst_thread *thread, u64 now, const unsigned long *here)
{
	start_wait(&sleeper_of(thread)->wait, thread, NULL, KST_PERCPU_RWSEM, false, now, here);
}

void kst_contention_readers_gone(struct kst_thread *thread, struct task_struct *task, u64 now)
{
	struct kst_lock_wait *wait = &sleeper_of(thread)->wait;
	struct kst_ledger *ledger = kst_open_ledger();
	u32 row = READ_ONCE(thread->row);

	if (!wait->active || !wait->unreported)
		return;
	if (xchg(&wait->owed, 0) && ledger && row)
		book(ledger, wait, row, now);
	if (trace_lock_enabled() && kst_is_whole(wait->partial))
		trace_lock(thread, task, now - min(now, wait->start), wait, &KST_NO_HOLDING);
	if (trace_lock_cut_enabled() && wait->partial)
		trace_lock_cut(KST_BEGAN_BEFORE, thread, task, kst_since(wait->start), wait,
			       &KST_NO_HOLDING);
	WRITE_ONCE(wait->active, false);
}

/* Cuts a segment of the lock that @thread waits for, at an edge of the window or for a reader. */
void kst_contention_sync(struct kst_thread *thread)
{
	struct kst_lock_wait *wait = &sleeper_of(thread)->wait;
	struct kst_queue *queue = held_queue(wait);
	struct kst_lock_use use = wait->use;

	if (!queue)
		return;
	preempt_disable();
	cut(queue, &use, kst_now(), NULL,
	    READ_ONCE(queue->has_readers) ? NULL : kst_queue_holder(queue), true);
	preempt_enable();
}

/* A wait that the last window booked at its close is owed to the next one too. */
void kst_contention_join(struct kst_thread *thread)
{
	struct kst_lock_wait *wait = &sleeper_of(thread)->wait;

	kst_contention_sync(thread);
	WRITE_ONCE(wait->owed, 1);
}

/* Books the wait so far to @ledger; with @last, in place of its owner. */
void kst_contention_unfinished(struct kst_ledger *ledger, struct kst_thread *thread, u64 now,
			       bool last)
{
	struct kst_lock_wait *wait = &sleeper_of(thread)->wait;
	struct kst_lock_wait copy = *wait;

	/* A thread in no lock wait is left alone, so that a stale adoption counts for nothing. */
	if (!copy.active || (!READ_ONCE(thread->lock) && kst_thread_bucket(thread) != KST_LOCK))
		return;
	if (last)
		kst_contention_sync(thread);
	if (last ? xchg(&wait->owed, 0) : READ_ONCE(wait->owed))
		book(ledger, &copy, thread->row, now);
}

void kst_contention_explain(struct kst_thread *thread, u64 now, struct kst_stall *stall)
{
	const struct kst_lock_wait *wait = &sleeper_of(thread)->wait;
	struct kst_holding holding;

	preempt_disable();
	holding = judge(thread, now);
	preempt_enable();

	stall->holder = holding.holder;
	stall->holder_state = holding.state;
	if (READ_ONCE(wait->active))
		stall->lock_label = wait->use.names.name;
}

void kst_contention_census(u32 census, struct kst_thread *thread, struct task_struct *task)
{
	struct kst_lock_wait wait = sleeper_of(thread)->wait;
	struct kst_holding holding;

	if (!wait.active || (!READ_ONCE(thread->lock) && kst_thread_bucket(thread) != KST_LOCK))
		return;
	kst_contention_sync(thread);
	holding = judge(thread, kst_now());
	trace_lock_cut(census, thread, task, kst_since(wait.start), &wait, &holding);
}

/* Starts to keep a history for @thread. The walker, or the owner of an unpublished thread. */
void kst_contention_watch(struct kst_thread *thread)
{
	WRITE_ONCE(thread->history, &sleeper_of(thread)->history);
}

static void adopt(struct kst_thread *thread, struct task_struct *task, void *data)
{
	struct kst_lock_wait *wait = &sleeper_of(thread)->wait;
	struct kst_lock_wait adopted = { .waiters = 1, .owed = 1, .partial = true };
	u64 mark = READ_ONCE(thread->mark);
	const struct kst_walk *walk;

	kst_contention_watch(thread);
	if (kst_mark_bucket(mark) != KST_LOCK || READ_ONCE(wait->active))
		return;
	walk = kst_walk_sleeper(task);
	if (!walk)
		return;

	adopted.start = READ_ONCE(thread->since);
	adopted.use.addr = READ_ONCE(thread->lock);
	adopted.use.names.type = kst_lock_type_in(walk);
	adopted.unreported = !adopted.use.addr && kst_walk_marks(walk) & KST_MARK_READERS;
	kst_lock_describe(&adopted.use, walk, READ_ONCE(task->mm));
	adopted.active = true;

	/* With its pi_lock held nobody can wake the thread, which would make it write here too. */
	raw_spin_lock_irq(&task->pi_lock);
	if (READ_ONCE(thread->mark) == mark &&
	    READ_ONCE(task->__state) & (TASK_NORMAL | TASK_RTLOCK_WAIT))
		*wait = adopted;
	raw_spin_unlock_irq(&task->pi_lock);
}

void kst_contention_started(void)
{
	kst_visit_threads(adopt, NULL);
}

static void free_tables(void)
{
	kst_extra_stop(&sleepers);
	kst_free(queues);
}

int kst_contention_start(void)
{
	int cpu;

	if (kst_extra_start(&sleepers, sizeof(struct sleeper)))
		return -ENOMEM;
	queues = kst_alloc(KST_QUEUES, sizeof(*queues));
	if (!queues) {
		free_tables();
		return kst_fail(-ENOMEM, "no memory to follow lock waits: lower max_threads");
	}
	/* A spin that outlasted the last use never saw its end. */
	for_each_possible_cpu(cpu)
		for (int level = 0; level < KST_NR_LEVELS; level++)
			per_cpu(spins[level], cpu).active = false;
	return 0;
}

static void unwatch(struct kst_thread *thread, struct task_struct *task, void *data)
{
	WRITE_ONCE(thread->history, NULL);
}

void kst_contention_stop(void)
{
	kst_visit_threads(unwatch, NULL);
	synchronize_rcu();
	free_tables();
}
