// SPDX-License-Identifier: GPL-2.0
/* Follows every thread, from when the hooks attach or it forks to its last switch. */
#include <linux/pid_namespace.h>

#include "filter.h"
#include "probes/contention.h"
#include "probes/probes.h"
#include "tracker.h"

static struct kst_hooks *const hooks[] = {
	/* Deaths must be seen before the first thread is added. */
	&kst_sched_hooks, &kst_wake_hooks, &kst_hotplug_hooks,
	&kst_task_hooks,  &kst_lock_hooks, &kst_reclaim_hooks,
};

/*
 * Starts to follow @task, in @bucket; @parent is the thread that is forking it,
 * if any. NULL if there is no room. Probes, or the walker under RCU.
 */
struct kst_thread *kst_track(struct task_struct *task, const struct kst_thread *parent,
			     enum kst_bucket bucket)
{
	struct kst_thread *thread = kst_threads_claim(&kst.threads, task);
	struct kst_ledger *ledger = kst_open_ledger();
	u64 now = kst_now();

	if (!thread)
		return NULL;

	thread->mark = kst_mark(now, bucket);
	thread->since = now;
	thread->partial = bucket == KST_UNKNOWN;
	thread->stack = bucket == KST_UNKNOWN ? KST_STACK_LOST : KST_STACK_NEW;
	thread->who.pid = task->pid;
	thread->who.comm = kst_name_printable(task->comm);
	thread->tgid = task->tgid;
	thread->waker = parent ? parent->who : KST_NOBODY;
	thread->in_pids = (parent && parent->in_pids) || kst_filter_pids(task);
	thread->selected = thread->in_pids && kst_filter_cgroup(task);
	if (kst_active(KST_LOCKS))
		kst_contention_watch(thread);
	if (thread->selected && ledger && READ_ONCE(ledger->end) == KST_NEVER)
		kst_ledger_join(ledger, thread, now);

	kst_threads_publish(&kst.threads, thread, task);
	return thread;
}

/* Once the thread's time has been booked. Probes, or the walker under RCU. */
void kst_untrack(struct kst_thread *thread, struct task_struct *task)
{
	struct kst_ledger *ledger = kst_open_ledger();
	u32 row = READ_ONCE(thread->own_row);

	if (!kst_threads_bury(&kst.threads, thread, task))
		return;
	if (ledger && row >= KST_FIRST_ROW && READ_ONCE(ledger->end) == KST_NEVER)
		WRITE_ONCE(ledger->rows.row[row].exited, true);
	kst_janitor_note_death();
}

void kst_visit_threads(kst_visit_fn *visit, void *data)
{
	lockdep_assert_held(&kst_mutex);

	for (u32 slot = 0; kst.threads.keys && slot <= kst.threads.mask; slot++) {
		struct task_struct *task;

		kst_relax(slot);
		if (READ_ONCE(kst.threads.keys[slot]) == KST_KEY_FREE)
			continue;
		/* A task is buried at its last switch, and freed a grace period after that. */
		rcu_read_lock();
		task = kst_threads_task(&kst.threads, slot);
		if (task)
			visit(&kst.threads.slots[slot], task, data);
		rcu_read_unlock();
	}
}

void *kst_alloc_per_thread(size_t size)
{
	void *array = kst_alloc(kst.threads.mask + 1, size);

	if (!array)
		kst_fail(-ENOMEM, "no memory for the threads' state: lower max_threads");
	return array;
}

static void adopt(struct task_struct *task)
{
	struct kst_thread *thread;

	if (kst_thread_of(task) || READ_ONCE(task->__state) & TASK_DEAD)
		return;

	thread = kst_track(task, NULL, KST_UNKNOWN);
	if (!thread) {
		if (!kst_thread_of(task))
			kst_count(KST_LOST_UNTRACKED);
		return;
	}
	/* Either its last switch finds it in the table, or it is dead by now. */
	smp_mb();
	if (READ_ONCE(task->__state) & TASK_DEAD)
		kst_untrack(thread, task);
}

/* Goes by pid, not along the task list, so as to leave RCU after each task. */
static void adopt_all(void)
{
	struct pid *pid;
	int nr = 1;

	do {
		rcu_read_lock();
		pid = find_ge_pid(nr, &init_pid_ns);
		if (pid) {
			struct task_struct *task = pid_task(pid, PIDTYPE_PID);

			if (task)
				adopt(task);
			nr = pid_nr(pid) + 1;
		}
		rcu_read_unlock();
		cond_resched();
	} while (pid);
}

static void detach(unsigned int count)
{
	int cpu;

	while (count--)
		kst_hooks_detach(hooks[count]);
	tracepoint_synchronize_unregister();
	for_each_possible_cpu(cpu)
		per_cpu(kst_running, cpu) = NULL;
	kst_threads_destroy(&kst.threads);
	kst.threads = (struct kst_threads){};
}

/* Events need every thread, however few rows a window is to have. */
u32 kst_tracker_size(void)
{
	return max_t(u32, kst_config.max_threads, KST_DEFAULT_THREADS) * 3 / 2;
}

int kst_tracker_start(void)
{
	u32 count = kst_tracker_size();

	if (kst_threads_init(&kst.threads, count)) {
		detach(0);
		return kst_fail(-ENOMEM, "no memory to follow %u threads: lower max_threads",
				count);
	}
	for (unsigned int i = 0; i < ARRAY_SIZE(hooks); i++) {
		int err = kst_hooks_attach(hooks[i]);

		if (err) {
			detach(i);
			return err;
		}
	}
	adopt_all();
	return 0;
}

static void settle(struct kst_thread *thread, struct task_struct *task, void *data)
{
	/* Every switch from here on changes the mark, so the cmpxchg fails if this goes stale. */
	u64 mark = smp_load_acquire(&thread->mark);
	enum kst_bucket bucket = kst_mark_bucket(mark);
	bool needs_stack = kst_wants_stack(thread) && READ_ONCE(thread->stack) == KST_STACK_LOST;

	if (bucket != KST_UNKNOWN && (kst_is_running(bucket) || !needs_stack))
		return;
	bucket = kst_inspect(thread, task, needs_stack);
	if (kst_mark_bucket(mark) == KST_UNKNOWN)
		cmpxchg(&thread->mark, mark, kst_mark(kst_mark_time(mark), bucket));
}

/* Finds the bucket and stack of each thread that has not switched since the probes began. */
void kst_tracker_settle(void)
{
	kst_visit_threads(settle, NULL);
}

static void forget_stack(struct kst_thread *thread, struct task_struct *task, void *data)
{
	if (READ_ONCE(thread->stack) != KST_STACK_NEW)
		WRITE_ONCE(thread->stack, KST_STACK_LOST);
}

/* Their ids would mean other stacks in the next depot. */
void kst_tracker_forget_stacks(void)
{
	kst_visit_threads(forget_stack, NULL);
}

void kst_tracker_stop(void)
{
	detach(ARRAY_SIZE(hooks));
}
