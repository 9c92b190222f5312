// SPDX-License-Identifier: GPL-2.0
/*
 * Nothing in /proc ties an orphan to its family. The module does, where it follows the target.
 * Elsewhere an inherited perf event does, at a small cost to each of the target's switches.
 */
#include <linux/perf_event.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "capture/capture.h"

#define PAUSE_US 100000

/* Each becomes ready when a part of the family has ended. */
static GArray *fds;
static bool asks_module;
static int ended;

/* How many of the family's threads the module follows, or -1 if it does not. */
static int count_alive(void)
{
	g_autofree struct status *status = module_status();

	return status_get(status, "pids_alive") ? (int)status_get_u64(status, "pids_alive") : -1;
}

/* Such an event hangs up after the last of its heirs. It can be polled only if it has a buffer. */
static bool add_event(pid_t tid, int cpu)
{
	struct perf_event_attr attr = { PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY,
					.disabled = 1, .inherit = 1, .exclude_kernel = 1 };
	int fd = perf_open(&attr, tid, cpu, -1, 0);

	if (fd < 0)
		return errno == ESRCH;
	g_array_append_val(fds, fd);
	if (fds->len > 1)
		return !ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, g_array_index(fds, int, 0));
	return mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0) != MAP_FAILED;
}

static bool add_events(const GArray *pids)
{
	GHashTable *tids = arena_map(NULL, NULL);
	int cpu = sched_getcpu();

	raise_file_limit();
	for_each_row(const pid_t, pid, pids)
		add_threads_of(tids, *pid, false);
	for_each_id(tid, tids)
		if (!add_event(tid, cpu))
			return false;
	return true;
}

static void *watch(void *data)
{
	int alive = 0;

	for_each_row(const int, fd, fds)
		while (poll(&(struct pollfd){ *fd, POLLIN, 0 }, 1, -1) < 0)
			if (errno != EINTR)
				return data;
	while (asks_module && (alive = count_alive()) > 0)
		g_usleep(PAUSE_US);
	g_atomic_int_set(&ended, !alive);
	kill(getpid(), SIGCHLD);
	return data;
}

void family_watch(const GArray *pids)
{
	fds = g_array_new(false, false, sizeof(int));
	asks_module = module_is_leased() && count_alive() >= 0;
	/* A run that goes on for too long is better than one that misses a child. */
	if (!asks_module && !add_events(pids)) {
		for_each_row(const int, fd, fds)
			close(*fd);
		return;
	}
	for_each_row(const pid_t, pid, pids) {
		int pidfd = (int)syscall(SYS_pidfd_open, *pid, 0);

		if (pidfd >= 0)
			g_array_append_val(fds, pidfd);
	}
	g_thread_unref(g_thread_new("kstall", watch, NULL));
}

bool family_has_ended(void)
{
	return g_atomic_int_get(&ended);
}
