// SPDX-License-Identifier: GPL-2.0
/* How long a tracer takes until it only waits. */
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

#include "workload.h"

/* The text lasts until the next call. */
static const char *proc_file(pid_t pid, const char *name)
{
	static char text[64];
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	fd = CHECK(open(path, O_RDONLY));
	text[CHECK(read(fd, text, sizeof(text) - 1))] = '\0';
	close(fd);
	return text;
}

/* Of its main thread. */
static void report_schedstat(pid_t pid)
{
	char *rest;

	report("cpu_us", strtol(proc_file(pid, "schedstat"), &rest, 10) / 1000);
	report("runq_us", strtol(rest, NULL, 10) / 1000);
}

/* Interrupts the command once it sleeps in that kernel function. */
WORKLOAD(startup, "COMMAND FUNCTION")
{
	long start = now_us();
	pid_t pid = CHECK(fork());

	if (!pid) {
		execl("/bin/sh", "sh", "-c", "exec $0 >/dev/null 2>&1", argv[0], NULL);
		err(1, "exec");
	}
	while (!strstr(proc_file(pid, "wchan"), argv[1])) {
		if (waitpid(pid, NULL, WNOHANG))
			errx(1, "'%s' ended early", argv[0]);
		sleep_us(US_PER_MS);
	}
	report("startup_us", now_us() - start);
	report_schedstat(pid);
	kill(pid, SIGINT);
	waitpid(pid, NULL, 0);
}
