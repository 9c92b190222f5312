// SPDX-License-Identifier: GPL-2.0
/* Calls to be timed, in user space and in the kernel. */
#define _SDT_HAS_SEMAPHORES 1

#include <sys/sdt.h>

#include "workload.h"

#define STEP_US (10 * US_PER_MS)

/* The probes are passed only while a tracer has raised these. */
#define SEMAPHORE(probe) \
	static unsigned short workload_##probe##_semaphore __attribute__((used, section(".probes")))

SEMAPHORE(job_begin);
SEMAPHORE(job_end);

/* Takes 10 ms for each level, and returns minus the depth. */
static __attribute__((noipa)) long descend(long depth, long tag)
{
	long below = depth > 1 ? descend(depth - 1, tag) : 0;

	sleep_us(STEP_US);
	return below - 1;
}

WORKLOAD(caller, "ROUNDS DEPTH")
{
	for (long i = number(argv[0]); i > 0; i--) {
		if (__atomic_load_n(&workload_job_begin_semaphore, __ATOMIC_RELAXED))
			STAP_PROBE(workload, job_begin);
		descend(number(argv[1]), 77);
		if (__atomic_load_n(&workload_job_end_semaphore, __ATOMIC_RELAXED))
			STAP_PROBE(workload, job_end);
		sleep_us(STEP_US);
	}
}

static int pipe_ends[2];

static void *read_until_closed(void *unused)
{
	char byte;

	set_name("listener");
	CHECK(read(pipe_ends[0], &byte, 1));
	return NULL;
}

/* Threads that are all asleep in vfs_read() at once. */
WORKLOAD(listeners, "THREADS MILLISECONDS")
{
	long count = number(argv[0]);
	pthread_t threads[count];

	CHECK(pipe(pipe_ends));
	for (long i = 0; i < count; i++)
		threads[i] = start_thread(read_until_closed, NULL);
	sleep_us(number(argv[1]) * US_PER_MS);
	close(pipe_ends[1]);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}
