/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_TEST_PLANT_H
#define KSTALL_TEST_PLANT_H

#include <linux/types.h>

/*
 * Something that a process does in the kernel when it writes "NAME ARGUMENT" to
 * /sys/kernel/debug/kstall_test/plant.  The argument is in milliseconds unless
 * the plant says otherwise.  A table of plants ends with an empty one.
 */
struct plant {
	const char *name;
	void (*run)(unsigned int argument);
};

extern const struct plant lock_plants[];
extern const struct plant wait_plants[];

/* How many locks the plants hold, so that a case can start a waiter in time. */
extern atomic_t locks_held;

#endif
