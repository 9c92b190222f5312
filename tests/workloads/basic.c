// SPDX-License-Identifier: GPL-2.0
/* Sleeping and running. */
#include <sys/wait.h>

#include "workload.h"

WORKLOAD(sleeper, "COUNT MICROSECONDS")
{
	long slept = 0;

	for (long i = number(argv[0]); i > 0; i--)
		slept += sleep_us(number(argv[1]));
	report("sleep_us", slept);
}

WORKLOAD(spinner, "MILLISECONDS")
{
	spin_us(number(argv[0]) * US_PER_MS);
	report("cpu_us", cpu_time_us());
}

WORKLOAD(named, "NAME MICROSECONDS")
{
	set_name(argv[0]);
	sleep_us(number(argv[1]));
}

/* Children that compete for the CPU, each timed from fork to exit. */
WORKLOAD(lifetimes, "CHILDREN")
{
	long children = number(argv[0]), born[children];
	pid_t pids[children], pid;

	become_realtime(1);
	for (long i = 0; i < children; i++) {
		born[i] = now_us();
		pids[i] = CHECK(fork());
		if (pids[i])
			continue;
		for (int round = 0; round < 10; round++) {
			spin_us(3 * US_PER_MS);
			sleep_us((i + 1) * 5 * US_PER_MS);
		}
		_exit(0);
	}
	while ((pid = wait(NULL)) > 0)
		for (long i = 0; i < children; i++)
			if (pids[i] == pid)
				printf("child: %d %ld\n", pid, now_us() - born[i]);
}

/* Keeps every ordinary thread off its CPU. */
WORKLOAD(hog, "MILLISECONDS")
{
	become_realtime(1);
	report("ready", 1);
	spin_us(number(argv[0]) * US_PER_MS);
}
