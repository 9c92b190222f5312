// SPDX-License-Identifier: GPL-2.0
/* Jobs whose parts can each be made shorter, so that a prediction can be tried. */
#include "workload.h"

#define ITEM 4096

static char **arguments;
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static void nap(long us)
{
	if (us)
		sleep_us(us);
}

static void *first_path(void *unused)
{
	set_name("first");
	nap(number(arguments[0]));
	return NULL;
}

static void *second_path(void *unused)
{
	set_name("second");
	spin_us(20 * US_PER_MS);
	nap(number(arguments[1]));
	return NULL;
}

/* While the first is the longer, nothing waits for the second. */
WORKLOAD(two_paths, "FIRST_US SECOND_US")
{
	pthread_t first, second;

	arguments = argv;
	first = start_thread(first_path, NULL);
	second = start_thread(second_path, NULL);
	pthread_join(first, NULL);
	pthread_join(second, NULL);
	nap(50 * US_PER_MS);
}

static void run_all(void *(*function)(void *), char **argv)
{
	long count = number(argv[0]);
	pthread_t threads[count];

	arguments = argv;
	for (long i = 0; i < count; i++)
		threads[i] = start_thread(function, NULL);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

static void *ride(void *unused)
{
	for (int i = 0; i < 10; i++) {
		pthread_mutex_lock(&table_lock);
		nap(number(arguments[1]));
		pthread_mutex_unlock(&table_lock);
		spin_us(number(arguments[2]));
	}
	return NULL;
}

WORKLOAD(convoy, "THREADS ASLEEP_IN_LOCK_US BUSY_OUTSIDE_US")
{
	run_all(ride, argv);
}

static __attribute__((noinline)) void checksum(long us)
{
	spin_us(us);
	__asm__ volatile("");
}

static void *labour(void *unused)
{
	for (int i = 0; i < 10; i++) {
		spin_us(2 * US_PER_MS);
		checksum(number(arguments[1]));
		nap(number(arguments[2]));
	}
	return NULL;
}

WORKLOAD(gang, "THREADS CHECKSUM_US ASLEEP_US")
{
	run_all(labour, argv);
}

/* A stage of a pipeline.  The first makes the items. */
WORKLOAD(stage, "NAME ITEMS|0 ASLEEP_US")
{
	static char item[ITEM];
	long count = number(argv[1]);

	set_name(argv[0]);
	for (long i = 0; count ? i < count : CHECK(read(0, item, ITEM)) > 0; i++) {
		nap(number(argv[2]));
		CHECK(write(1, item, ITEM));
	}
}
