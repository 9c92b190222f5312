// SPDX-License-Identifier: GPL-2.0

package main

/*
#cgo CFLAGS: -O2
#include <time.h>

// It takes the frame pointer's register for itself.
__attribute__((noipa)) static void nap(void)
{
	struct timespec length = { 0, 50000000 };

	__asm__ volatile("xor %%ebp, %%ebp" ::: "rbp");
	clock_nanosleep(CLOCK_MONOTONIC, 0, &length, NULL);
}
*/
import "C"

//go:noinline
func sleep() {
	C.nap()
}
