// SPDX-License-Identifier: GPL-2.0
/* Work for the sampler to look at. */
#include <fcntl.h>

#include "workload.h"

#define READS_PER_LOOK 64

/* A fixed amount of kernel work, with no context switch. */
WORKLOAD(zeroes, "READS")
{
	int zero = CHECK(open("/dev/zero", O_RDONLY));
	struct stopwatch watch = stopwatch_start();
	char buffer[256];

	for (long i = number(argv[0]); i > 0; i--)
		CHECK(read(zero, buffer, sizeof(buffer)));
	stopwatch_report(watch);
}

static void read_at_random(const char *memory, long pages, long until_us)
{
	unsigned int seed = getpid();

	while (now_us() < until_us)
		for (int i = 0; i < READS_PER_LOOK; i++)
			__atomic_load_n(&memory[rand_r(&seed) % pages * getpagesize()],
					__ATOMIC_RELAXED);
}

/* The shared storm: every page that reclaim looks at is mapped by many processes. */
WORKLOAD(sharers, "MEGABYTES READERS MILLISECONDS")
{
	long pages = number(argv[0]) * MIB / getpagesize(), until_us;
	char *memory = map_anonymous(pages * getpagesize());
	int gate[2];
	char none;

	for (long i = 0; i < pages; i++)
		memory[i * getpagesize()] = 1;

	CHECK(pipe(gate));
	for (long i = number(argv[1]); i > 0; i--) {
		if (CHECK(fork()))
			continue;
		close(gate[1]);
		CHECK(read(gate[0], &none, 1));
		until_us = now_us() + number(argv[2]) * US_PER_MS;
		read_at_random(memory, pages, until_us);
		_exit(0);
	}
	close(gate[1]);
	reap_children();
}
