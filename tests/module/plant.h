/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_TEST_PLANT_H
#define KSTALL_TEST_PLANT_H

#include <linux/debugfs.h>

/*
 * Something that a process does in the kernel when it writes "NAME ARGUMENT" to
 * /sys/kernel/debug/kstall_test/plant.  The argument is in milliseconds unless
 * the plant says otherwise.  A table of plants ends with an empty one.
 */
struct plant {
	const char *name;
	void (*run)(unsigned int argument);
};

/* Left to the compiler, the loop's length would differ from function to function. */
#ifdef CONFIG_ARM64
#define COUNT_DOWN "1: subs %0, %0, 1; b.ne 1b"
#else
#define COUNT_DOWN "1: dec %0; jnz 1b"
#endif

extern const struct plant burn_plants[];
extern const struct plant counted_plants[];
extern const struct plant call_plants[];
extern const struct plant interrupt_plants[];
extern const struct plant lock_plants[];
extern const struct plant longest_plants[];
extern const struct plant meter_plants[];
extern const struct plant nmi_plants[];
extern const struct plant percpu_plants[];
extern const struct plant unreported_plants[];
extern const struct plant wait_plants[];
extern const struct plant work_plants[];

int plant_run(char *name, unsigned int argument);

/* "LOCK" holds a lock for @argument milliseconds, and "LOCK:NAME" while that plant runs. */
int plant_lock(char *name, unsigned int argument);

void lock_plants_init(struct dentry *directory);
void longest_init(struct dentry *directory);
void longest_exit(void);
void nmi_plants_exit(void);
void meter_init(struct dentry *directory);
void meter_exit(void);
void percpu_plants_exit(void);

#endif
