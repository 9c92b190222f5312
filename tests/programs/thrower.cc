// SPDX-License-Identifier: GPL-2.0
/* thrower ROUNDS: a C++ program that catches what it throws, and says whether it is probed. */
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

#define BREAKPOINT 0xcc

extern "C" __attribute__((noipa)) int risky(bool throws)
{
	usleep(10000);
	if (throws)
		throw 1;
	return -1;
}

/* It has no return instruction, but jumps to the C library. */
extern "C" __attribute__((noipa, optimize("optimize-sibling-calls"))) int delegate(void)
{
	return usleep(5000);
}

int main(int argc, char **argv)
{
	for (int i = atoi(argv[1]); i > 0; i--) {
		try {
			risky(i % 2);
		} catch (int) {
		}
		delegate();
		puts(*(volatile unsigned char *)risky == BREAKPOINT ? "probed" : "clean");
		fflush(stdout);
	}
}
