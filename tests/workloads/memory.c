// SPDX-License-Identifier: GPL-2.0
/* Page faults and memory pressure. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "workload.h"

#define STORM_STRIDE 16
#define STORM_NAP_US 30

static void fill(char *memory, long bytes, long stride, char value)
{
	for (long i = 0; i < bytes; i += stride)
		__atomic_store_n(&memory[i], value, __ATOMIC_RELAXED);
}

WORKLOAD(toucher, "MEGABYTES")
{
	long bytes = number(argv[0]) * MIB;
	char *memory = map_anonymous(bytes);
	struct stopwatch watch = stopwatch_start();

	fill(memory, bytes, getpagesize(), 1);
	stopwatch_report(watch);
}

/* Holds memory for others to reclaim. */
WORKLOAD(hoarder, "MEGABYTES")
{
	long bytes = number(argv[0]) * MIB;

	/* Not a page of one value, which would be swapped out without I/O. */
	fill(map_anonymous(bytes), bytes, getpagesize(), 1);
	await_go();
}

/* One major fault a page. */
WORKLOAD(mapper, "FILE PAGES")
{
	long page = getpagesize(), bytes = number(argv[1]) * page;
	char *file = mmap(NULL, bytes, PROT_READ, MAP_SHARED, CHECK(open(argv[0], O_RDONLY)), 0);
	struct stopwatch watch;

	CHECK(madvise(file, bytes, MADV_RANDOM));
	watch = stopwatch_start();
	for (long i = 0; i < bytes; i += page)
		__atomic_load_n(&file[i], __ATOMIC_RELAXED);
	stopwatch_report(watch);
}

/* The swap storm: processes that together want more memory than there is. */
WORKLOAD(storm, "PROCESSES MEGABYTES_EACH PASSES")
{
	long megabytes = number(argv[1]), passes = number(argv[2]), start = now_us();

	for (long i = number(argv[0]); i > 0; i--) {
		char *memory;

		if (CHECK(fork()))
			continue;
		memory = map_anonymous(megabytes * MIB);
		for (long done = 0; done < passes * megabytes; done++) {
			fill(memory + done % megabytes * MIB, MIB, STORM_STRIDE, (char)(done | 1));
			usleep(STORM_NAP_US);
		}
		_exit(0);
	}
	reap_children();
	report("elapsed_us", now_us() - start);
}

/* A major fault inside a system call: the kernel is the first to touch the page. */
WORKLOAD(relay, "FILE")
{
	char *file = mmap(NULL, 1, PROT_READ, MAP_SHARED, CHECK(open(argv[0], O_RDONLY)), 0);
	int ends[2];

	CHECK(madvise(file, 1, MADV_RANDOM));
	CHECK(pipe(ends));
	CHECK(write(ends[1], file, 1));
}

/* Faults that no exception announces; then the same walk over pages that are all there. */
WORKLOAD(populator, "MEGABYTES")
{
	long bytes = number(argv[0]) * MIB, start = cpu_time_us();
	char *memory;

	CHECK(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0));
	memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	report("faulting_us", cpu_time_us() - start);
	start = cpu_time_us();
	for (int i = 0; i < 10; i++)
		CHECK(madvise(memory, bytes, MADV_POPULATE_WRITE));
	report("walking_us", cpu_time_us() - start);
}

/* One fault that fails, and then only work. */
WORKLOAD(survivor, "MILLISECONDS")
{
	int ends[2];

	spin_us(1);
	CHECK(pipe(ends));
	if (syscall(SYS_write, ends[1], NULL, 1) >= 0)
		errx(1, "the address 0 is mapped");
	spin_us(number(argv[0]) * US_PER_MS);
}
