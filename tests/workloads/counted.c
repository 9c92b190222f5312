// SPDX-License-Identifier: GPL-2.0
/* Functions whose instructions and page faults are known in advance. */
#include <signal.h>

#include "workload.h"

#define INSTRUCTIONS_PER_TURN 2

static __attribute__((noipa)) void counted_loop(long turns)
{
#ifdef __aarch64__
	__asm__ volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(turns) : : "cc");
#else
	__asm__ volatile("1: dec %0; jnz 1b" : "+r"(turns) : : "cc");
#endif
}

static __attribute__((noipa)) void touch_pages(char *memory, long pages, long page_bytes)
{
	for (long i = 0; i < pages; i++)
		memory[i * page_bytes] = 1;
}

static void *do_counted_work(void *argument)
{
	char **argv = argument;
	long instructions = number(argv[0]), pages = number(argv[1]);

	if (instructions >= INSTRUCTIONS_PER_TURN)
		counted_loop(instructions / INSTRUCTIONS_PER_TURN);
	if (pages)
		touch_pages(map_anonymous(pages * getpagesize()), pages, getpagesize());
	return NULL;
}

WORKLOAD(counted, "INSTRUCTIONS PAGES")
{
	do_counted_work(argv);
}

static int released;

static void *work_when_released(void *argument)
{
	futex_wait(&released, 0);
	return do_counted_work(argument);
}

/* The same twice after the go: in a thread that is there before it, and in a later one. */
WORKLOAD(counted_twice, "INSTRUCTIONS PAGES")
{
	pthread_t early = start_thread(work_when_released, argv);

	await_go();
	futex_set(&released, 1);
	pthread_join(early, NULL);
	pthread_join(start_thread(do_counted_work, argv), NULL);
}

static void *park(void *argument)
{
	futex_wait(&released, 0);
	return NULL;
}

static void *start_late(void *argument)
{
	char **argv = argument;

	become_realtime(1);
	report("ready", 1);
	while (access(argv[2], F_OK))
		sleep_us(50);
	pthread_join(start_thread(work_when_released, argv), NULL);
	return NULL;
}

/* The last of many threads starts one more once PATH exists, which works after SIGUSR1. */
WORKLOAD(counted_late, "INSTRUCTIONS PAGES PATH")
{
	pthread_t last;
	sigset_t go;
	int signo;

	sigemptyset(&go);
	sigaddset(&go, SIGUSR1);
	sigprocmask(SIG_BLOCK, &go, NULL);
	for (int i = 0; i < 200; i++)
		start_thread(park, NULL);
	last = start_thread(start_late, argv);
	sigwait(&go, &signo);
	futex_set(&released, 1);
	pthread_join(last, NULL);
}
