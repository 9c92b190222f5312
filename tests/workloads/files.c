// SPDX-License-Identifier: GPL-2.0
/* Waits inside a read or a write. */
#include <fcntl.h>

#include "workload.h"

#define BLOCK_BYTES 4096

/* One timed write: to a control file, or to the test module. */
WORKLOAD(writer, "FILE TEXT")
{
	int fd = CHECK(open(argv[0], O_WRONLY));
	struct stopwatch watch = stopwatch_start();

	CHECK(write(fd, argv[1], strlen(argv[1])));
	stopwatch_report(watch);
}

static pthread_barrier_t start_line;
static int next_cpu;

static void *contend(void *argument)
{
	char **argv = argument;
	int fd = CHECK(open(argv[0], O_WRONLY));

	set_name("contender");
	pin(0, __atomic_add_fetch(&next_cpu, 1, __ATOMIC_RELAXED) % sysconf(_SC_NPROCESSORS_ONLN));
	pthread_barrier_wait(&start_line);
	CHECK(write(fd, argv[1], strlen(argv[1])));
	return NULL;
}

/* The same write from several threads at once, each on its own CPU if there are enough. */
WORKLOAD(writers, "FILE TEXT THREADS")
{
	long count = number(argv[2]);
	pthread_t threads[count];

	pthread_barrier_init(&start_line, NULL, count);
	for (long i = 0; i < count; i++)
		threads[i] = start_thread(contend, argv);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

WORKLOAD(reader, "DEVICE BLOCKS")
{
	int fd = CHECK(open(argv[0], O_RDONLY | O_DIRECT));
	char *block = map_anonymous(BLOCK_BYTES);
	struct stopwatch watch = stopwatch_start();

	for (long i = number(argv[1]); i > 0; i--)
		CHECK(read(fd, block, BLOCK_BYTES));
	stopwatch_report(watch);
}

/* Each append changes the file's size, so each fsync needs a journal commit. */
WORKLOAD(fsyncer, "FILE BLOCKS")
{
	struct stopwatch watch = stopwatch_start();
	int fd = CHECK(open(argv[0], O_WRONLY | O_CREAT, 0600));
	char *block = map_anonymous(BLOCK_BYTES);

	for (long i = number(argv[1]); i > 0; i--) {
		CHECK(write(fd, block, BLOCK_BYTES));
		CHECK(fsync(fd));
	}
	stopwatch_report(watch);
}
