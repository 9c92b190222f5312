// SPDX-License-Identifier: GPL-2.0
/* Threads are born, wait and die on several CPUs, while the walker frees slots and folds rows. */
#define _GNU_SOURCE
#include <pthread.h>

#include "unit.h"

#define CPUS 4
#define LIVES 1500
#define LIFE_NS 1000
#define NAMES 5

static struct kst_ledger *ledger;
static struct kst_threads table;
static u64 tasks[CPUS][LIVES];
static int running = CPUS;

/* Stands in for RCU. It orders probes with the walker's grace periods, and not with each other. */
static pthread_rwlock_t rcu = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

/* False if every slot is taken by the dead. */
static bool live(const u64 *task)
{
	struct kst_thread *thread = kst_threads_claim(&table, task);
	struct kst_wake_entry wake = { .waker.pid = below(40), .ns = LIFE_NS / 2, .count = 1 };

	if (!thread)
		return false;
	thread->mark = kst_mark(0, KST_CPU);
	thread->stack = KST_FIRST_STACK + below(3);
	thread->who.comm.text[0] = 'a' + below(NAMES);
	kst_ledger_join(ledger, thread, 0);
	kst_thread_publish(thread, task);

	CHECK(kst_threads_find(&table, task) == thread);
	kst_ledger_turn(ledger, thread,
			(struct kst_step){ LIFE_NS / 2, KST_IO, KST_CPU, .why = 0 });
	kst_ledger_turn(ledger, thread,
			(struct kst_step){ LIFE_NS, KST_UNKNOWN, KST_CPU, .why = 0 });
	wake.place = kst_place(thread->row, KST_IO, thread->stack);
	kst_ledger_add(ledger, KST_WAKES, KST_WAKE_SHAPE, &wake);

	CHECK(kst_threads_bury(&table, thread, task));
	if (thread->row >= KST_FIRST_ROW)
		WRITE_ONCE(ledger->rows.row[thread->row].exited, true);
	return true;
}

static void *run_cpu(void *own_tasks)
{
	use_seed(((u64 *)own_tasks - tasks[0]) / LIVES);
	for (int i = 0; i < LIVES;) {
		pthread_rwlock_rdlock(&rcu);
		i += live((u64 *)own_tasks + i);
		pthread_rwlock_unlock(&rcu);
	}
	__atomic_sub_fetch(&running, 1, __ATOMIC_RELEASE);
	return NULL;
}

static void synchronize_rcu(void)
{
	pthread_rwlock_wrlock(&rcu);
	pthread_rwlock_unlock(&rcu);
}

/* Wrongly at times, which must cost no more than the pid. */
static bool is_gone(u32 pid)
{
	return pid % 2;
}

/* As the module's janitor does. */
static void tidy(void)
{
	kst_threads_drain(&table);
	kst_ledger_retire(ledger, is_gone);
	synchronize_rcu();
	kst_threads_recycle(&table);
	kst_ledger_fold(ledger);
}

int main(void)
{
	const struct kst_tally *wakes;
	struct kst_wake_entry wake;
	u64 threads = 0, woken = 0;
	pthread_t cpus[CPUS];

	ledger = open_ledger(128, BIT(KST_WAITS) | BIT(KST_WAKES), 0);
	CHECK_EQ(kst_threads_init(&table, 32), 0);
	CHECK_EQ(kst_threads_grow(&table), 0);
	for (int i = 0; i < CPUS; i++)
		pthread_create(&cpus[i], NULL, run_cpu, tasks[i]);
	while (__atomic_load_n(&running, __ATOMIC_ACQUIRE))
		tidy();
	for (int i = 0; i < CPUS; i++)
		pthread_join(cpus[i], NULL);

	CHECK(counts[KST_FOLDED_THREADS]);
	CHECK_EQ(total_sum(ledger), CPUS * LIVES * LIFE_NS);
	check_waits_add_up(ledger);
	for (u32 id = 0; id < ledger->rows.count; id++)
		threads += atomic_read(&ledger->rows.row[id].threads);
	CHECK_EQ(threads, CPUS * LIVES);
	wakes = &ledger->tallies[KST_WAKES];
	kst_for_each_entry(wakes, slot, &wake)
		woken += wake.count;
	CHECK_RANGE(woken, counts[KST_LOST_WAKERS] ? 1 : threads, threads);

	kst_threads_destroy(&table);
	free_ledger(ledger);
	return 0;
}
