// SPDX-License-Identifier: GPL-2.0
#include "capture/recorder.h"

#define PAUSE_MS 20
#define BUFFER_BYTES ((size_t)1 << 20)
#define INITIAL_PID_NAMESPACE 0xeffffffc

struct follower {
	struct unwinding unwinding;
	struct sideband *sideband;
	GThread *thread;
	int stops;
};

/* Returns how many bytes the module had. */
static size_t take_copies(struct follower *follower, char *buffer)
{
	size_t size = follower->unwinding.unwinder == UNWIND_FP ?
			      0 :
			      module_read_copies(buffer, BUFFER_BYTES);

	/* In this order, every mapping that a copy needs is known. */
	sideband_drain(follower->sideband);
	unwinder_run(buffer, size);
	return size;
}

static void *follow(void *data)
{
	struct follower *follower = data;
	char *buffer = g_malloc(BUFFER_BYTES);

	spaces_scan_all();
	while (!g_atomic_int_get(&follower->stops)) {
		if (take_copies(follower, buffer) >= BUFFER_BYTES / 2)
			continue;
		if (spaces_close_unused())
			unwinder_stop();
		sideband_wait(follower->sideband, PAUSE_MS);
	}
	while (take_copies(follower, buffer))
		;
	unwinder_stop();
	g_free(buffer);
	return NULL;
}

/* Elsewhere, perf and /proc number processes differently from the module. */
static bool sees_all_pids(void)
{
	struct stat info;

	return stat("/proc/self/ns/pid", &info) || info.st_ino == INITIAL_PID_NAMESPACE;
}

struct follower *follower_start(const struct run *run, enum unwinder unwinder)
{
	struct follower *follower = g_new0(struct follower, 1);
	const GArray *pids = run->target->pids;

	if (!sees_all_pids()) {
		if (unwinder == UNWIND_DWARF)
			die("DWARF needs the host's pid namespace; run there, or use --unwind fp");
		if (unwinder == UNWIND_AUTO)
			note("outside the host's pid namespace, user stacks follow frame pointers only");
		follower->unwinding.unwinder = UNWIND_FP;
		return follower;
	}

	follower->unwinding.unwinder = unwinder;
	/* A mapped file is held open, in case it is deleted. */
	target_raise_own_file_limit();
	if (unwinder != UNWIND_FP)
		module_read_copies(NULL, 0);
	follower->sideband = sideband_open();
	if (run->child)
		spaces_follow(run->child);
	for (guint i = 0; pids && i < pids->len; i++)
		spaces_follow(g_array_index(pids, pid_t, i));
	follower->thread = g_thread_new("kstall", follow, follower);
	return follower;
}

struct unwinding follower_finish(struct follower *follower)
{
	struct unwinding unwinding = follower->unwinding;

	if (follower->thread) {
		g_atomic_int_set(&follower->stops, true);
		g_thread_join(follower->thread);
		unwinding.nr_lost_mappings = sideband_close(follower->sideband);
	}
	g_free(follower);
	return unwinding;
}
