// SPDX-License-Identifier: GPL-2.0
/* Contention, again and again. */
#include <fcntl.h>
#include <sched.h>

#include "workload.h"

static pthread_barrier_t start_line;

static void *repeat_write(void *argument)
{
	char **argv = argument;
	int fd = CHECK(open(argv[0], O_WRONLY));

	become_realtime(1);
	pthread_barrier_wait(&start_line);
	for (long i = number(argv[3]); i > 0; i--) {
		CHECK(write(fd, argv[1], strlen(argv[1])));
		sched_yield();
	}
	return NULL;
}

/* Threads that take strict turns to give the test module the same order. */
WORKLOAD(repeaters, "FILE TEXT THREADS TIMES")
{
	long count = number(argv[2]), start = now_us();
	pthread_t threads[count];

	pthread_barrier_init(&start_line, NULL, count);
	for (long i = 0; i < count; i++)
		threads[i] = start_thread(repeat_write, argv);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	report("elapsed_us", now_us() - start);
}

static pthread_mutex_t hot_mutex = PTHREAD_MUTEX_INITIALIZER;

static void *take_hot_mutex(void *waited_us)
{
	long start;

	set_name("taker");
	start = now_us();
	pthread_mutex_lock(&hot_mutex);
	*(long *)waited_us += now_us() - start;
	pthread_mutex_unlock(&hot_mutex);
	return NULL;
}

/* In each round, the main thread sleeps with a pthread mutex that a "taker" wants. */
WORKLOAD(hot_mutex, "ROUNDS MILLISECONDS")
{
	long waited_us = 0;

	for (long i = number(argv[0]); i > 0; i--) {
		pthread_t taker;

		pthread_mutex_lock(&hot_mutex);
		taker = start_thread(take_hot_mutex, &waited_us);
		sleep_us(number(argv[1]) * US_PER_MS);
		pthread_mutex_unlock(&hot_mutex);
		pthread_join(taker, NULL);
	}
	printf("address: %p\n", (void *)&hot_mutex);
	report("waited_us", waited_us);
}
