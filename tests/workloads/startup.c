// SPDX-License-Identifier: GPL-2.0
/* How long a tracer takes until it only waits. */
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

#include "workload.h"

static bool waits_in(pid_t pid, const char *function)
{
	char path[32], wchan[64] = "";
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/wchan", pid);
	fd = CHECK(open(path, O_RDONLY));
	CHECK(read(fd, wchan, sizeof(wchan) - 1));
	close(fd);
	return strstr(wchan, function);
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
	while (!waits_in(pid, argv[1])) {
		if (waitpid(pid, NULL, WNOHANG))
			errx(1, "'%s' ended early", argv[0]);
		sleep_us(US_PER_MS);
	}
	report("startup_us", now_us() - start);
	kill(pid, SIGINT);
	waitpid(pid, NULL, 0);
}
