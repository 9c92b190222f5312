// SPDX-License-Identifier: GPL-2.0
/* Many threads that all switch, to see whether a switch gets dearer with their number. */
#include <semaphore.h>

#include "workload.h"

#define STACK_BYTES (64 * 1024)

static sem_t *turns;

static void *pass_on(void *turn)
{
	for (;;) {
		CHECK(sem_wait(turn));
		CHECK(sem_post((sem_t *)turn + 1));
	}
	return NULL;
}

static void go_round(long threads)
{
	CHECK(sem_post(&turns[0]));
	CHECK(sem_wait(&turns[threads]));
}

/* A token goes round the threads: twice to warm up, and ROUNDS times after the go. */
WORKLOAD(ring, "THREADS ROUNDS")
{
	long threads = number(argv[0]);
	pthread_attr_t small;
	pthread_t thread;

	turns = calloc(threads + 1, sizeof(*turns));
	for (long i = 0; i <= threads; i++)
		CHECK(sem_init(&turns[i], 0, 0));
	become_realtime(1);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, STACK_BYTES);
	for (long i = 0; i < threads; i++)
		if (pthread_create(&thread, &small, pass_on, &turns[i]))
			errx(1, "no room for thread %ld", i);

	go_round(threads);
	go_round(threads);
	await_go();
	for (long round = number(argv[1]); round > 0; round--)
		go_round(threads);
	/* The threads' exits are no part of the measurement. */
	report("done", 1);
	pause();
}
