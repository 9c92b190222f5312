// SPDX-License-Identifier: GPL-2.0
/* A 32-bit x86 program that sleeps for 50 ms. It needs no 32-bit C library. */
#define NR_EXIT 1
#define NR_NANOSLEEP 162

void start(void)
{
	static const long length[] = { 0, 50000000 };
	long call = NR_NANOSLEEP;

	__asm__ volatile("int $0x80" : "+a"(call) : "b"(length), "c"(0) : "memory");
	__asm__ volatile("int $0x80" : : "a"(NR_EXIT), "b"(0));
}
