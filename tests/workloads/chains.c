// SPDX-License-Identifier: GPL-2.0
/* Known user stacks for guests without the tool, which print the addresses to expect. */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

#include "workload.h"

extern const char image_start[] __asm__("__executable_start");

/* The offset in this file of the call that led here. */
#define REPORT_CALLER(key) \
	printf(key ": 0x%tx\n", (const char *)__builtin_return_address(0) - 1 - image_start)

static __attribute__((noipa)) void inner(long us)
{
	struct timespec length = { us / US_PER_S, us % US_PER_S * 1000 };

	REPORT_CALLER("outer");
	syscall(SYS_nanosleep, &length, NULL);
	report("slept_us", us);
}

static __attribute__((noipa)) void outer(long us)
{
	REPORT_CALLER("root");
	inner(us);
	report("done", 1);
}

WORKLOAD(chain, "MICROSECONDS")
{
	outer(number(argv[0]));
	report("returned", 1);
}

/* Sleeps with its own frame record pointing at a caller that is data. */
WORKLOAD(misled, "MICROSECONDS")
{
	void **record = __builtin_frame_address(0);
	void *caller = record[1];

	record[1] = map_anonymous(MIB) + 1;
	/* The compiler does not know that anyone reads the record. */
	__asm__ volatile("" : : "r"(record) : "memory");
	outer(number(argv[0]));
	record[1] = caller;
	__asm__ volatile("" : : "r"(record) : "memory");
}
