// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel refuses to remove an instance while one of its files is open. Each run keeps one open,
 * so the instances that a sweep can remove are those whose run has died, in any pid namespace.
 */
#include "capture/instance.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "util/message.h"

#define NAME_FORMAT "kstall-%d-%08x"
#define NAME_PATTERN "^kstall-[0-9]+-[0-9a-f]{8}$"

static struct tracefs_instance *instance;
static int pin_fd = -1;

/* Keeps a sweep away from an instance that is made but not yet pinned. Close it to unlock. */
static int lock_instances(void)
{
	int fd = tracefs_instance_file_open(NULL, "instances", O_RDONLY | O_CLOEXEC);

	if (fd >= 0)
		flock(fd, LOCK_EX);
	return fd;
}

static int remove_if_abandoned(const char *name, void *directory)
{
	if (g_regex_match_simple(NAME_PATTERN, name, 0, 0))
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
	if (!instance)
		return;
	close(pin_fd);
	tracefs_instance_destroy(instance);
	tracefs_instance_free(instance);
	instance = NULL;
}

struct tracefs_instance *instance_get(void)
{
	char name[32];
	int lock;

	if (instance)
		return instance;
	/* This mounts tracefs if need be. */
	if (!tracefs_tracing_dir())
		die("tracefs is not mounted; run 'mount -t tracefs none /sys/kernel/tracing'");
	instance_sweep();

	g_snprintf(name, sizeof(name), NAME_FORMAT, getpid(), g_random_int());
	lock = lock_instances();
	instance = tracefs_instance_create(name);
	if (!instance)
		die("cannot create a tracefs instance: %s; 'kstall doctor' checks tracefs",
		    strerror(errno));
	atexit(instance_remove);
	pin_fd = tracefs_instance_file_open(instance, "tracing_on", O_RDONLY | O_CLOEXEC);
	close(lock);
	return instance;
}
