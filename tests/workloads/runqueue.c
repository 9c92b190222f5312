// SPDX-License-Identifier: GPL-2.0
/* Waits for a CPU, and for the futexes that bring them about. */
#include <sched.h>

#include "workload.h"

#define SETTLE_US (5 * US_PER_MS)

static int flag;

/* Second in line, so that nobody comes between it and the thread that starves it. */
static void become_victim(void)
{
	become_realtime(1);
	set_name("victim");
}

static void *wait_for_flag(void *unused)
{
	long start;

	become_victim();
	start = now_us();
	futex_wait(&flag, 0);
	report("victim_us", now_us() - start);
	return NULL;
}

static void *run_until_flag(void *unused)
{
	become_victim();
	while (!__atomic_load_n(&flag, __ATOMIC_RELAXED))
		;
	return NULL;
}

/* On one CPU: let the victim get going, then keep it from running. */
static void starve(void *(*victim)(void *), long ms)
{
	pthread_t thread;

	become_realtime(2);
	thread = start_thread(victim, NULL);
	sleep_us(SETTLE_US);
	futex_set(&flag, 1);
	spin_us(ms * US_PER_MS);
	pthread_join(thread, NULL);
}

WORKLOAD(starve_woken, "MILLISECONDS")
{
	starve(wait_for_flag, number(argv[0]));
}

WORKLOAD(starve_running, "MILLISECONDS")
{
	starve(run_until_flag, number(argv[0]));
}

WORKLOAD(futex, "MILLISECONDS")
{
	pthread_t thread = start_thread(wait_for_flag, NULL);

	sleep_us(number(argv[0]) * US_PER_MS);
	futex_set(&flag, 1);
	pthread_join(thread, NULL);
}

static pthread_barrier_t finish_line;

static void *compete(void *milliseconds)
{
	set_name("rival");
	spin_us(number(milliseconds) * US_PER_MS);
	pthread_barrier_wait(&finish_line);
	pause();
	return NULL;
}

/* Threads that spin and then stay, so that the case can read their schedstat. */
WORKLOAD(rivals, "THREADS MILLISECONDS")
{
	long threads = number(argv[0]);

	pthread_barrier_init(&finish_line, NULL, threads + 1);
	for (long i = 0; i < threads; i++)
		start_thread(compete, argv[1]);
	pthread_barrier_wait(&finish_line);
	await_go();
}

/* Two threads take turns, work during each, and then stay. */
static struct rally {
	long rounds, work_us;
	long served_us, handover_us; /* written by whoever has the turn */
	bool migrate;
	int turn;
	pid_t tids[2];
	pthread_barrier_t barrier;
} rally;

static void *play(void *argument)
{
	int me = (long)argument, other = !me;

	set_name("player");
	/* Schedstat leaves out the wait after a wakeup that preempts. */
	CHECK(sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){}));
	pin(0, me);
	rally.tids[me] = gettid();
	pthread_barrier_wait(&rally.barrier);
	for (long round = 0; round < rally.rounds; round++) {
		futex_wait(&rally.turn, other);
		rally.handover_us += now_us() - rally.served_us;
		spin_us(rally.work_us);
		if (rally.migrate)
			pin(rally.tids[other], round % 2);
		rally.served_us = now_us();
		futex_set(&rally.turn, other);
	}
	pthread_barrier_wait(&rally.barrier);
	pause();
	return NULL;
}

static void *keep_busy(void *cpu)
{
	pin(0, (long)cpu);
	while (!__atomic_load_n(&flag, __ATOMIC_RELAXED))
		;
	return NULL;
}

static void run_rally(char **argv)
{
	rally.rounds = number(argv[0]);
	rally.work_us = number(argv[1]);
	for (long i = 0; i < number(argv[2]); i++)
		start_thread(keep_busy, (void *)(i % 2));
	sleep_us(30 * US_PER_MS);
	rally.served_us = now_us();
	pthread_barrier_init(&rally.barrier, NULL, 3);
	start_thread(play, (void *)0L);
	start_thread(play, (void *)1L);
	pthread_barrier_wait(&rally.barrier);
	pthread_barrier_wait(&rally.barrier);
	futex_set(&flag, 1);
	report("handover_us", rally.handover_us);
	await_go();
}

/* The players stay on CPUs 0 and 1, which they share with the spinners. */
WORKLOAD(pingpong, "ROUNDS WORK_MICROSECONDS SPINNERS")
{
	run_rally(argv);
}

/* Each player moves the other between those CPUs while it sleeps. */
WORKLOAD(migrate, "ROUNDS WORK_MICROSECONDS SPINNERS")
{
	rally.migrate = true;
	run_rally(argv);
}

/* Two processes bounce a byte over pipes: two context switches a round. */
static void bounce(long rounds, bool realtime)
{
	int there[2], back[2];
	char byte = 0;
	pid_t child;
	long start;

	CHECK(pipe(there));
	CHECK(pipe(back));
	child = CHECK(fork());
	if (realtime)
		become_realtime(1);
	if (!child) {
		close(there[1]);
		while (CHECK(read(there[0], &byte, 1)))
			CHECK(write(back[1], &byte, 1));
		_exit(0);
	}

	start = now_us();
	for (long i = 0; i < rounds; i++) {
		CHECK(write(there[1], &byte, 1));
		CHECK(read(back[0], &byte, 1));
	}
	report("elapsed_us", now_us() - start);
	report("switches", 2 * rounds);
	close(there[1]);
	reap_children();
}

WORKLOAD(pipes, "ROUNDS")
{
	bounce(number(argv[0]), false);
}

/* The fair scheduler's choices vary the cost by a few percent; these do not. */
WORKLOAD(pipes_fifo, "ROUNDS")
{
	bounce(number(argv[0]), true);
}
