// SPDX-License-Identifier: GPL-2.0
/* A 32-bit x86 program that sleeps for 50 ms. It needs no 32-bit C library. */
#define NR_EXIT 1
/* Not every kernel has the calls with a time of 32 bits. */
#define NR_CLOCK_NANOSLEEP_TIME64 407
#define MONOTONIC 1

void start(void)
{
	static const long long length[] = { 0, 50000000 };
	long call = NR_CLOCK_NANOSLEEP_TIME64;

	__asm__ volatile("int $0x80"
			 : "+a"(call)
			 : "b"(MONOTONIC), "c"(0), "d"(length), "S"(0)
			 : "memory");
	__asm__ volatile("int $0x80" : : "a"(NR_EXIT), "b"(0));
}
