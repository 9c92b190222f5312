// SPDX-License-Identifier: GPL-2.0
#include "capture/recorder.h"

#define PAUSE_MS 20
#define BUFFER_BYTES ((size_t)1 << 20)

static enum unwinder unwinder;
static GThread *thread;
static int stops;

/* Returns how many bytes the module had. */
static size_t take_copies(char *buffer)
{
	size_t size = unwinder == UNWIND_FP ? 0 : module_read_copies(buffer, BUFFER_BYTES);

	/* In this order, every mapping that a copy needs is known. */
	sideband_drain();
	unwinder_run(buffer, size);
	return size;
}

static void *follow(void *unused)
{
	char *buffer = g_malloc(BUFFER_BYTES);

	spaces_scan_all();
	while (!g_atomic_int_get(&stops)) {
		if (take_copies(buffer) >= BUFFER_BYTES / 2)
			continue;
		if (spaces_close_unused())
			unwinder_stop();
		jit_read_exited();
		sideband_wait(PAUSE_MS);
	}
	while (take_copies(buffer))
		;
	unwinder_stop();
	g_free(buffer);
	return NULL;
}

void follower_start(const struct run *run, enum unwinder wanted)
{
	unwinder = sees_all_pids() ? wanted : UNWIND_FP;
	if (unwinder != wanted && wanted == UNWIND_DWARF)
		die("DWARF needs the host's pid namespace; run there, or use --unwind fp");
	if (unwinder != wanted)
		note("outside the host's pid namespace, user stacks follow frame pointers only");
	if (!sees_all_pids())
		return;

	/* A mapped file is held open, in case it is deleted. */
	raise_file_limit();
	if (unwinder != UNWIND_FP)
		module_read_copies(NULL, 0);
	sideband_open();
	if (run->child)
		spaces_follow(run->child);
	for_each_row(pid_t, pid, run->target->pids)
		spaces_follow(*pid);
	thread = g_thread_new("kstall", follow, NULL);
}

struct unwinding follower_finish(void)
{
	g_atomic_int_set(&stops, true);
	if (thread)
		g_thread_join(thread);
	return (struct unwinding){ unwinder, thread ? sideband_close() : 0 };
}
