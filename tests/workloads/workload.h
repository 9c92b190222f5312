/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A workload plants a known delay, times itself, and prints what it saw as
 * "key: value" lines.  That is the truth against which a case holds kstall.
 */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <err.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define US_PER_MS 1000L
#define US_PER_S 1000000L
#define MIB (1024L * 1024)

struct workload {
	const char *name;
	const char *arguments; /* a word each, for the usage message */
	void (*run)(char **argv);
};

/* Defines "workload NAME ARGUMENTS"; the body gets the arguments as argv. */
#define WORKLOAD(name, arguments)                                                        \
	static void run_##name(char **argv);                                             \
	static const struct workload workload_##name = { #name, arguments, run_##name }; \
	static const struct workload *const entry_##name                                 \
		__attribute__((used, section("workloads"))) = &workload_##name;          \
	static void run_##name(char **argv)

/* The value of a call that returns -1 on failure, which ends the program. */
#define CHECK(call) check((long)(call), #call)

long check(long result, const char *what);
long number(const char *text);
void report(const char *key, long value);

/* Splits a stretch of a thread's time as the scheduler accounts for it. */
struct stopwatch {
	long start_us, cpu_us, run_delay_us;
};

struct stopwatch stopwatch_start(void);
void stopwatch_report(struct stopwatch watch);

long now_us(void);
long cpu_time_us(void);
long sleep_us(long us);
void spin_us(long us);

void set_name(const char *name);
void pin(pid_t tid, int cpu);
pthread_t start_thread(void *(*function)(void *), void *argument);
void reap_children(void);
void become_realtime(int priority);
void block_go(void);
void await_go(void);
void linger(const char *milliseconds);
char *map_anonymous(size_t bytes);

void connect_pair(const char *kind, int ends[2]);

void futex_wait(int *word, int value);
void futex_set(int *word, int value);

#endif
