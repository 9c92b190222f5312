// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>

#include "capture/recorder.h"

#define PAUSE_MS 20
#define BATCH_BYTES ((size_t)1 << 20)
/*
 * Unwinding would take CPU time from the work that is being measured. So copies wait for the end of
 * the run, in so many batches, or in spare_memory(). Twice as many wait for a slow unwinder.
 */
#define MAX_BATCHES 64

struct batch {
	size_t size;
	char copies[BATCH_BYTES];
};

static enum unwinder unwinder;
static GQueue batches = G_QUEUE_INIT;
static guint batch_limit;
static GThread *thread;
static int stops;

static bool has_room(size_t used)
{
	return used + sizeof(struct kst_copy) + KST_COPY_MAX_BYTES <= BATCH_BYTES;
}

/* Returns whether the module may have more. */
static bool take_copies(void)
{
	struct batch *batch = g_queue_peek_tail(&batches);
	size_t size = 0;
	bool is_full;

	/* A read that is left too little would have to be repeated over and over. */
	if (!batch || !has_room(batch->size + BATCH_BYTES / 16)) {
		batch = mmap(NULL, sizeof(*batch), PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		if (batch == MAP_FAILED)
			die("no memory for copies of user stacks; record with --unwind fp");
		/* Each parser is a fork. */
		madvise(batch, sizeof(*batch), MADV_DONTFORK);
		g_queue_push_tail(&batches, batch);
	}
	if (unwinder != UNWIND_FP)
		size = module_read_copies(batch->copies + batch->size, BATCH_BYTES - batch->size);
	/* In this order, every mapping that a copy needs is known. */
	sideband_drain();
	is_full = !has_room(batch->size + size);
	batch->size += unwinder_prepare(batch->copies + batch->size, size);
	return is_full;
}

static void keep_up(void)
{
	while (batches.length < 2 * batch_limit && take_copies())
		;
}

static void unwind_oldest(void)
{
	struct batch *batch = g_queue_pop_head(&batches);

	unwinder_run(batch->copies, batch->size, keep_up);
	munmap(batch, sizeof(*batch));
}

static void unwind_all(void)
{
	for (guint left = batches.length; left--;) {
		unwind_oldest();
		keep_up();
	}
}

static void *follow(void *unused)
{
	bool is_behind = false;

	batch_limit = CLAMP(spare_memory() / BATCH_BYTES, 1, MAX_BATCHES);
	spaces_scan_all();
	while (!g_atomic_int_get(&stops)) {
		hurry(true);
		if (!is_behind)
			sideband_wait(PAUSE_MS);
		is_behind = take_copies();
		if (batches.length > batch_limit)
			unwind_oldest();
		if (spaces_will_forget())
			unwind_all();
		hurry(false);
		if (is_behind)
			continue;
		if (spaces_close_unused())
			unwinder_stop();
		jit_read_exited();
	}
	while (take_copies())
		;
	unwind_all();
	unwinder_stop();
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
	hurry(true);
	if (unwinder != UNWIND_FP)
		module_read_copies(NULL, 0);
	sideband_open();
	hurry(false);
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
