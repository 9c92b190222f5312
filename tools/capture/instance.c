// SPDX-License-Identifier: GPL-2.0
/*
 * Each run holds a lock on a file of its instance. So the instances that a sweep can lock are those
 * whose run has died, in any pid namespace.
 */
#include "capture/instance.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "util/message.h"

#define NAME_FORMAT "kstall-%d-%08x"
#define NAME_PATTERN "^kstall-[0-9]+-[0-9a-f]{8}$"

#define FIRST_ROOM_MIB 32
#define LAST_ROOM_MIB 1024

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

/* Returns a descriptor that holds the instance's lock, or -1. */
static int pin(const char *name)
{
	g_autofree char *path = g_build_filename("instances", name, "tracing_on", NULL);
	int fd = tracefs_instance_file_open(NULL, path, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || !flock(fd, LOCK_EX | LOCK_NB))
		return fd;
	close(fd);
	return -1;
}

static char *group_of(const char *name)
{
	return g_strdelimit(g_strdup(name), "-", '_');
}

const char *instance_group(void)
{
	return group_of(tracefs_instance_get_name(instance_get()));
}

char *probe_event(const char *group, int i)
{
	if (!i)
		return g_build_filename(SYNTHETIC_SYSTEM, group, NULL);
	return g_build_filename(group, i == 1 ? PROBE_END : PROBE_BEGIN, NULL);
}

/* Removing the instance with these triggers in it would leave the synthetic event busy for good. */
static void remove_probes(const char *name)
{
	g_autoptr(GPtrArray) removals = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *group = group_of(name);

	for (int i = 0; i < NR_PROBE_EVENTS; i++) {
		g_autofree char *event = probe_event(group, i);
		g_autofree char *trigger =
			g_build_filename("instances", name, "events", event, "trigger", NULL);

		if (!tracefs_file_exists(NULL, trigger))
			continue;
		tracefs_instance_file_clear(NULL, trigger);
		g_ptr_array_add(removals, g_strconcat("-:", event, NULL));
	}
	for (guint i = 0; i < removals->len; i++)
		tracefs_instance_file_append(NULL, "dynamic_events", removals->pdata[i]);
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
	if (!instance)
		return;
	remove_probes(tracefs_instance_get_name(instance));
	close(pin_fd);
	tracefs_instance_destroy(instance);
	tracefs_instance_free(instance);
	instance = NULL;
}

/*
 * Frees that much memory at one stroke, by taking it first: what is reclaimed bit by bit, others
 * use up meanwhile. False without swap to spare, where taking it could wake the OOM killer.
 */
static bool make_room(size_t mib)
{
	size_t bytes = mib << 20;
	struct sysinfo info;
	void *memory;

	if (sysinfo(&info) || (u64)info.freeswap * info.mem_unit < 2 * bytes ||
	    (u64)info.totalram * info.mem_unit < 4 * bytes)
		return false;
	note("no memory is available for tracing; pushing %zu MiB out to swap", mib);
	memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED,
		      -1, 0);
	return memory != MAP_FAILED && !munmap(memory, bytes);
}

/* The kernel refuses a ring buffer, without trying to reclaim, while MemAvailable is near 0. */
static struct tracefs_instance *create(const char *name)
{
	for (size_t mib = FIRST_ROOM_MIB;; mib *= 2) {
		struct tracefs_instance *made = tracefs_instance_create(name);

		if (made || errno != ENOMEM)
			return made;
		if (mib > LAST_ROOM_MIB || !make_room(mib))
			die("the kernel has no memory for a tracefs instance; free some, or set the trigger by hand");
	}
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
	instance = create(name);
	if (!instance)
		die("cannot create a tracefs instance: %s; 'kstall doctor' checks tracefs",
		    strerror(errno));
	atexit(instance_remove);
	pin_fd = pin(name);
	close(lock);
	return instance;
}
