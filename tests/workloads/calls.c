// SPDX-License-Identifier: GPL-2.0
/* Calls to be timed, in user space and in the kernel. */
#define _SDT_HAS_SEMAPHORES 1

#include <sys/sdt.h>
#include <sys/syscall.h>
#include <sys/wait.h>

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

static __attribute__((noipa)) int nap_and_fail(long us)
{
	sleep_us(us);
	return -1;
}

static int (*nap_pointer)(long us) = nap_and_fail;

/* These two end in a jump, and so have no return instruction. */
static __attribute__((noipa)) int jump_by_name(void)
{
	return nap_and_fail(STEP_US);
}

static __attribute__((noipa)) int jump_by_pointer(void)
{
	return __atomic_load_n(&nap_pointer, __ATOMIC_RELAXED)(2 * STEP_US);
}

static void *jump(void *unused)
{
	jump_by_name();
	jump_by_pointer();
	return NULL;
}

/* Each round takes a new thread and a new process. */
WORKLOAD(jumper, "ROUNDS")
{
	for (long i = number(argv[0]); i > 0; i--) {
		pthread_join(start_thread(jump, NULL), NULL);
		if (!fork())
			_exit(!!jump(NULL));
		wait(NULL);
	}
}

/* Asks for 2^64 - 1 bytes three times, for 2^63 twice, and for none once. */
WORKLOAD(greedy, "")
{
	for (int i = 0; i < 6; i++)
		syscall(SYS_read, -1, NULL, i < 3 ? -1UL : i < 5 ? 1UL << 63 : 0);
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
