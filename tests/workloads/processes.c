// SPDX-License-Identifier: GPL-2.0
/* Threads and processes that come, go and change. */
#include "workload.h"

#include <sched.h>
#include <signal.h>

static void *stay(void *name)
{
	set_name(name);
	pause();
	return NULL;
}

static void *nap_as_late(void *unused)
{
	set_name("late");
	sleep_us(30 * US_PER_MS);
	return NULL;
}

/* Returns in the child. */
static void fork_and_outlive(void)
{
	if (!CHECK(fork()))
		return;
	reap_children();
	_exit(0);
}

/* One thread from the start; after the go, a thread, a child and a grandchild. */
WORKLOAD(family, "")
{
	start_thread(stay, "early");
	await_go();
	pthread_join(start_thread(nap_as_late, NULL), NULL);
	fork_and_outlive();
	set_name("child");
	fork_and_outlive();
	set_name("grandchild");
	sleep_us(50 * US_PER_MS);
}

static void *nap_and_exec(void *unused)
{
	nap_as_late(NULL);
	execl("/proc/self/exe", "workload", "sleeper", "1", "50000", NULL);
	err(1, "exec");
}

/* After the go, a thread sleeps 30 ms, takes over the process, and sleeps 50 ms. */
WORKLOAD(thread_exec, "")
{
	await_go();
	pthread_join(start_thread(nap_and_exec, NULL), NULL);
}

static void *exec_at_once(void *unused)
{
	execl("/proc/self/exe", "workload", "sleeper", "1", "100", NULL);
	err(1, "exec");
}

WORKLOAD(thread_exec_now, "")
{
	pthread_join(start_thread(exec_at_once, NULL), NULL);
}

static pthread_barrier_t assembly;

static void *assemble_and_stay(void *name)
{
	set_name(name);
	pthread_barrier_wait(&assembly);
	return stay(name);
}

WORKLOAD(crowd, "THREADS")
{
	long threads = number(argv[0]);

	pthread_barrier_init(&assembly, NULL, threads + 1);
	for (long i = 0; i < threads; i++)
		start_thread(assemble_and_stay, "member");
	pthread_barrier_wait(&assembly);
	await_go();
}

/* Short processes named "job", a batch at a time, that each sleep once. */
WORKLOAD(forker, "PROCESSES BATCH MICROSECONDS")
{
	long processes = number(argv[0]), batch = number(argv[1]), us = number(argv[2]);

	for (long i = 1; i <= processes; i++) {
		if (!CHECK(fork())) {
			set_name("job");
			sleep_us(us);
			_exit(0);
		}
		if (i % batch == 0 || i == processes)
			reap_children();
	}
}

static int nap_as_job(void *unused)
{
	set_name("job");
	sleep_us(100);
	return 0;
}

/* Like forker, but the processes share its memory, which makes them ten times cheaper. */
WORKLOAD(swarm, "PROCESSES")
{
	size_t size = 64 * 1024;
	char *stack = map_anonymous(size);

	for (long left = number(argv[0]); left; left--) {
		CHECK(clone(nap_as_job, stack + size, CLONE_VM | SIGCHLD, NULL));
		reap_children();
	}
}

/* Runs and sleeps as "before", and then does both for twice as long as "after". */
WORKLOAD(renamer, "MILLISECONDS")
{
	for (int i = 1; i <= 2; i++) {
		set_name(i == 1 ? "before" : "after");
		spin_us(i * number(argv[0]) * US_PER_MS);
		sleep_us(i * number(argv[0]) * US_PER_MS);
	}
}
