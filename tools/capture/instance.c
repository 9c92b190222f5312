// SPDX-License-Identifier: GPL-2.0
/*
 * Each run holds a lock on a file of its instance. So the instances that a sweep can lock are those
 * whose run has died, in any pid namespace.
 */
#include <poll.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "capture/instance.h"

#define NAME_FORMAT "kstall-%d-%08x"
#define NAME_PATTERN "^kstall-[0-9]+-[0-9a-f]{8}$"

/* For each CPU. Triggers leave nothing in the buffer. */
#define BUFFER_KIB "16"

static struct tracefs_instance *instance;
static char own_name[32];
static int pin_fd = -1;
static pid_t guard;
/* Pairs of a file at the top level, and what to append to it. */
static GPtrArray *undoing;

/* Keeps a sweep away from an instance that is made but not yet pinned. Close it to unlock. */
static int lock_instances(void)
{
	int fd = tracefs_instance_file_open(NULL, "instances", O_RDONLY | O_CLOEXEC);

	if (fd >= 0)
		flock(fd, LOCK_EX);
	return fd;
}

/* Returns a descriptor that holds the instance's lock, or -1. */
static int pin(const char *name)
{
	int fd = tracefs_instance_file_open(NULL, text_of("instances/%s/tracing_on", name),
					    O_RDONLY | O_CLOEXEC);

	if (fd < 0 || !flock(fd, LOCK_EX | LOCK_NB))
		return fd;
	close(fd);
	return -1;
}

static const char *group_of(const char *name)
{
	return intern_take(g_strdelimit(g_strdup(name), "-", '_'));
}

const char *instance_group(void)
{
	return group_of(own_name);
}

const char *probe_event(const char *group, int i)
{
	static const char *const names[NR_PROBE_EVENTS] = { NULL, PROBE_END, PROBE_BEGIN,
							    PROBE_RELAYED PROBE_END,
							    PROBE_RELAYED PROBE_BEGIN };

	return i ? text_of("%s/%s", group, names[i]) : text_of(SYNTHETIC_SYSTEM "/%s", group);
}

/* Removing the instance with these triggers in it would leave the synthetic event busy for good. */
static void remove_probes(const char *name)
{
	const char *enable =
		text_of("instances/%s/events/%s/enable", name, probe_event(group_of(name), 0));
	bool exists[NR_PROBE_EVENTS];

	if (tracefs_file_exists(NULL, enable))
		tracefs_instance_file_write(NULL, enable, "0");
	for (int i = 0; i < NR_PROBE_EVENTS; i++) {
		const char *trigger = text_of("instances/%s/events/%s/trigger", name,
					      probe_event(group_of(name), i));

		exists[i] = tracefs_file_exists(NULL, trigger);
		if (exists[i])
			tracefs_instance_file_clear(NULL, trigger);
	}
	for (int i = 0; i < NR_PROBE_EVENTS; i++)
		if (exists[i])
			tracefs_instance_file_append(NULL, "dynamic_events",
						     text_of("-:%s",
							     probe_event(group_of(name), i)));
}

static int remove_if_abandoned(const char *name, void *directory)
{
	int fd = g_regex_match_simple(NAME_PATTERN, name, 0, 0) ? pin(name) : -1;

	if (fd < 0)
		return 0;
	remove_probes(name);
	close(fd);
	unlinkat(*(int *)directory, name, AT_REMOVEDIR);
	return 0;
}

void instance_sweep(void)
{
	int directory;

	if (tracefs_tracing_dir_is_mounted(false, NULL) <= 0)
		return;
	directory = lock_instances();
	if (directory < 0)
		return;
	tracefs_instances_walk(remove_if_abandoned, &directory);
	close(directory);
}

void instance_remove(void)
{
	for (guint i = 0; undoing && i < undoing->len; i += 2)
		tracefs_instance_file_append(NULL, undoing->pdata[i], undoing->pdata[i + 1]);
	g_clear_pointer(&undoing, g_ptr_array_unref);
	if (instance) {
		remove_probes(own_name);
		close(pin_fd);
		tracefs_instance_destroy(instance);
		g_clear_pointer(&instance, tracefs_instance_free);
	}
	if (guard > 0 && !kill(guard, SIGKILL))
		waitpid(guard, NULL, 0);
	guard = 0;
}

void instance_adopt(const char *system, const char *event, const char *trigger)
{
	g_ptr_array_add(undoing, g_build_filename("events", system, event, "trigger", NULL));
	g_ptr_array_add(undoing, g_strconcat("!", trigger, NULL));
}

void instance_guard(void)
{
	struct pollfd tool = { (int)syscall(SYS_pidfd_open, getpid(), 0), POLLIN, 0 };

	guard = tool.fd < 0 ? -1 : fork();
	if (guard < 0)
		die("cannot fork: %s; check free memory and 'ulimit -u'", strerror(errno));
	if (guard) {
		close(tool.fd);
		return;
	}
	/* What kills the tool by its name or its process group then spares the guard. */
	prctl(PR_SET_NAME, "hist-guard");
	setsid();
	close(pin_fd);
	pin_fd = -1;
	/* By then its files are closed, so nothing holds the probes. */
	while (poll(&tool, 1, -1) < 0)
		;
	lock_instances();
	instance_remove();
	_exit(0);
}

bool instance_create(void)
{
	int lock;

	/* This mounts tracefs if need be. */
	if (!tracefs_tracing_dir())
		die("tracefs is not mounted; run 'mount -t tracefs none /sys/kernel/tracing'");
	instance_sweep();
	undoing = g_ptr_array_new_with_free_func(g_free);
	atexit(instance_remove);

	g_snprintf(own_name, sizeof(own_name), NAME_FORMAT, getpid(), g_random_int());
	lock = lock_instances();
	instance = tracefs_instance_create(own_name);
	/* The kernel refuses a ring buffer, without trying to reclaim, while MemAvailable is near 0. */
	if (!instance && errno != ENOMEM)
		die("cannot create a tracefs instance: %s; 'kstall doctor' checks tracefs",
		    strerror(errno));
	if (instance) {
		pin_fd = pin(own_name);
		tracefs_instance_file_write(instance, "buffer_size_kb", BUFFER_KIB);
	}
	close(lock);
	return instance;
}

struct tracefs_instance *instance_get(void)
{
	return instance;
}
