// SPDX-License-Identifier: GPL-2.0
/* Work that runs into a limit. */
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "workload.h"

#define HUGE_BYTES (2 * MIB)

static void *spin_for(void *milliseconds)
{
	spin_us(number(milliseconds) * US_PER_MS);
	return NULL;
}

WORKLOAD(spinners, "THREADS MILLISECONDS")
{
	long count = number(argv[0]);
	pthread_t threads[count];

	for (long i = 0; i < count; i++)
		threads[i] = start_thread(spin_for, argv[1]);
	set_name("starter");
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

/* It may use 10 ms of every 50. */
WORKLOAD(deadline, "MILLISECONDS")
{
	struct {
		unsigned int size, policy;
		unsigned long flags, nice_and_priority, runtime, deadline, period;
	} attributes = { sizeof(attributes), SCHED_DEADLINE, 0, 0, 10000000, 50000000, 50000000 };
	struct stopwatch watch;

	CHECK(syscall(SYS_sched_setattr, 0, &attributes, 0));
	watch = stopwatch_start();
	spin_for(argv[0]);
	stopwatch_report(watch);
}

WORKLOAD(realtime, "MILLISECONDS")
{
	struct stopwatch watch;

	become_realtime(1);
	watch = stopwatch_start();
	spin_for(argv[0]);
	stopwatch_report(watch);
}

WORKLOAD(huge_toucher, "MEGABYTES")
{
	long bytes = number(argv[0]) * MIB;
	char *memory = map_anonymous(bytes);

	CHECK(madvise(memory, bytes, MADV_HUGEPAGE));
	for (long at = 0; at < bytes; at += HUGE_BYTES)
		memory[at] = 1;
}

/* Maps and unmaps a page, which takes mmap_lock for writing, until it is killed. */
WORKLOAD(remapper, "MEGABYTES")
{
	long bytes = number(argv[0]) * MIB;

	memset(map_anonymous(bytes), 1, bytes);
	report("ready", 1);
	for (;;) {
		munmap(map_anonymous(1), 1);
		sleep_us(200);
	}
}

WORKLOAD(monitor, "FILE TIMES")
{
	char text[4096];

	for (long i = number(argv[1]); i > 0; i--) {
		int fd = CHECK(open(argv[0], O_RDONLY));

		CHECK(read(fd, text, sizeof(text)));
		close(fd);
	}
}
