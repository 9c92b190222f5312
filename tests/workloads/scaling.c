// SPDX-License-Identifier: GPL-2.0
/* Threads that scale well and badly, for kstall scale. */
#include "workload.h"

static long counter;
static pthread_barrier_t start_line;
static long start_us;

/* Returns the seconds from when all the threads were ready until the last had ended. */
static double run_together(long count, void *(*function)(void *), long argument)
{
	pthread_t threads[count];

	pthread_barrier_init(&start_line, NULL, count);
	for (long i = 0; i < count; i++)
		threads[i] = start_thread(function, &argument);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return (double)(now_us() - start_us) / US_PER_S;
}

static void await_the_others(void)
{
	if (pthread_barrier_wait(&start_line))
		start_us = now_us();
}

static void *nap(void *us)
{
	await_the_others();
	sleep_us(*(long *)us);
	return NULL;
}

/* They share nothing, so they scale linearly on any number of CPUs. */
WORKLOAD(nappers, "THREADS MICROSECONDS")
{
	long threads = number(argv[0]);

	printf("naps_per_s: %f\n", threads / run_together(threads, nap, number(argv[1])));
}

static void *increment(void *times)
{
	await_the_others();
	for (long i = *(long *)times; i > 0; i--)
		__atomic_add_fetch(&counter, 1, __ATOMIC_RELAXED);
	return NULL;
}

/*
 * The example of a coherency cost: no thread ever waits for another, but each
 * increment must fetch the counter's cache line from the CPU that had it last.
 */
WORKLOAD(shared_counter, "THREADS INCREMENTS")
{
	double seconds = run_together(number(argv[0]), increment, number(argv[1]));

	report("increments", counter);
	report("increments_per_s", counter / seconds);
}
