// SPDX-License-Identifier: GPL-2.0
/* Plays a hostile process to the parts of the tool that otherwise run only while it records. */
#include <sys/mman.h>

#include "recording/recording.h"
#include "ustack/ustack.h"

/* Above every real pid. */
#define NO_PID 0x10000000
#define PAGE 4096ULL

static const char *name_in_map(const char *path, u64 address)
{
	struct spot spot = { binary_new("[jit]", NULL), address };

	jitmap_read(spot.binary, "root", path, geteuid());
	return symbol_at(spot) ? symbol_at(spot)->name : NULL;
}

static void check_jit_maps(void)
{
	static const char *const ignored[] = { "/tmp/linked", "/tmp/symlink", "/tmp/huge",
					       "/tmp/fifo", "/outside/good" };

	g_assert_cmpstr(name_in_map("/tmp/good", 0x2000), ==, "last");
	g_assert_cmpstr(name_in_map("/inside/good", 0x2000), ==, "last");
	g_assert_cmpuint(strlen(name_in_map("/tmp/good", 0x1000)), <, 4096);
	for (size_t i = 0; i < ARRAY_SIZE(ignored); i++)
		g_assert_cmpstr(name_in_map(ignored[i], 0x1000), ==, NULL);
}

static void check_forged_line(void)
{
	const char *name = "a\r1000-2000 r-xp 0 0:0 0 forged";
	int fd = memfd_create(name, 0);
	u64 address = (u64)mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0);
	Elf64_Ehdr header = { ELFMAG };
	struct space *space;

	g_assert_cmpint(write(fd, &header, sizeof(header)), >, 0);
	spaces_follow(getpid());
	space = space_of(getpid(), 0);
	g_assert_null(space_locate(space, 0, 0x1000).binary);
	g_assert_true(g_str_has_suffix(space_locate(space, 0, address).binary->path, name));
}

static void check_descriptors(void)
{
	int held = 0;

	for (int i = 0; i < 200; i++)
		held += binary_try(binary_new("copy", NULL), "", "/proc/self/exe", 0, false);
	g_assert_cmpint(held, >, 0);
	g_assert_cmpint(open("/dev/null", O_RDONLY), >=, 0);
}

static void check_mappings(void)
{
	/* Each in turn in a file and in none, so that every one is news. */
	for (u64 i = 0; i < 16384 + 5; i++)
		spaces_note_mapping(NO_PID, 0,
				    &(struct mapped){ PAGE, PAGE, 0, i % 2 ? "/file" : "", NULL,
						      1 });
	g_assert_cmpuint(spaces_nr_lost(), ==, 5);
	for (int child = 1; child <= 250; child++)
		spaces_note_fork(NO_PID + child, NO_PID, 1);
	g_assert_nonnull(space_locate(space_of(NO_PID + 200, 1), 1, PAGE).binary);
	g_assert_null(space_locate(space_of(NO_PID + 250, 1), 1, PAGE).binary);
	g_assert_cmpuint(spaces_nr_lost(), >, 16384);
}

static const struct trace *trace_at(u64 offset)
{
	return trace_intern(&(struct spot){ binary_vdso(), offset }, 1, true);
}

/* The snapshot at @path has one wake, of 200 ms. Each of 400 sleepers' stacks has its own waker's. */
static void check_pairs(const char *path)
{
	struct recording *recording;
	struct kst_end sleeper, waker;
	const struct wake *wake;
	u64 total_ns = 0;
	char *text;

	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	recording = recording_parse(g_strdup(text), path);
	wake = (void *)recording->wakes->data;
	sleeper.pid = wake->wait.thread->pid;
	sleeper.stack = wake->wait.stack->id;
	sleeper.user_stack = wake->wait.user->id;
	waker.pid = wake->waker.pid;
	waker.stack = wake->waker_stack->id;
	waker.user_stack = wake->waker_user->id;
	for (u64 i = 0; i < 400; i++) {
		struct kst_claim wakes = { .own = waker, .other = sleeper };
		struct kst_claim waits = { .own = sleeper, .other = waker, .paired = true };

		wakes.weight[KST_SHARE_WAKER] = 1;
		waits.weight[KST_SHARE_BLOCKED] = 1;
		shares_add(&wakes, trace_at(1000 + i));
		shares_add(&waits, trace_at(i));
	}

	text = rewrite_snapshot(text, (struct unwinding){ UNWIND_DWARF, 0 });
	recording = recording_parse(text, path);
	g_assert_cmpuint(recording->wakes->len, ==, 400);
	for (guint i = 0; i < 400; i++) {
		wake = &g_array_index(recording->wakes, typeof(*wake), i);
		g_assert_cmpuint(wake->waker_user->frames[0].offset, ==,
				 1000 + wake->wait.user->frames[0].offset);
		g_assert_cmpfloat_with_epsilon((double)wake->wait.total_ns, 500000, 10);
		total_ns += wake->wait.total_ns;
	}
	g_assert_cmpuint(total_ns, ==, 200 * NSEC_PER_MSEC);
}

/* What the tool does not know passes through, and still refers to the same user stacks. */
static void check_unknown(void)
{
	static const char snapshot[] =
		"kstall-snapshot 1\n[status]\nnew_key: a b\n"
		"[threads]\n# row pid tgid threads exited total_ns cpu_ns cpu_fault_ns cpu_reclaim_ns cpu_spin_ns runq_ns preempted_ns lock_ns reclaim_ns fault_ns futex_ns io_ns blocked_ns sleep_ns comm\n"
		"2 7 7 1 0 9 0 0 0 0 0 0 0 0 0 0 0 0 9 a\n"
		"[stacks]\n# stack_id frames\n3 f\n"
		"[waits]\n# row stack_id reason hue count total_ns user_stack_id\n2 3 sleep red 1 9 40\n"
		"[user_causes]\n# cause user_stack_id\ntimer 50\nnone 0\n"
		"[prose]\nany words\n"
		"[user_files]\n# file_id build_id path\n2 - [vdso]\n"
		"[user_stacks]\n# user_stack_id tgid seen_ns whole frames\n40 7 0 1 2+0x40\n50 7 0 1 2+0x50\n"
		"kstall-end 24\n";
	g_autofree char *text =
		rewrite_snapshot(g_strdup(snapshot), (struct unwinding){ UNWIND_FP, 0 });

	g_assert_nonnull(strstr(text, "\nnew_key: a b\n"));
	g_assert_nonnull(strstr(text, "\n2 3 sleep red 1 9 2\n"));
	g_assert_nonnull(strstr(text, "\n[user_causes]\n# cause user_stack_id\ntimer 3\nnone 0\n"));
	g_assert_nonnull(strstr(text, "\n3 0 0 1 3+0x50\n"));
	g_assert_nonnull(strstr(text, "\n[prose]\nany words\n"));
	g_assert_nonnull(recording_parse(g_strdup(text), "the rewritten snapshot"));
}

static void check_traces(void)
{
	static struct spot spots[1000];
	const struct trace *first = trace_intern(spots, ARRAY_SIZE(spots), true), *trace;

	do {
		spots[1].offset++;
		trace = trace_intern(spots, ARRAY_SIZE(spots), true);
	} while (trace->whole && spots[1].offset < 5000);
	g_assert_cmpuint(spots[1].offset, ==, 4000);
	g_assert_cmpuint(trace->depth, ==, 1);
	spots[1].offset = 0;
	g_assert_true(trace_intern(spots, ARRAY_SIZE(spots), true) == first);
}

int main(int argc, char **argv)
{
	check_jit_maps();
	check_forged_line();
	check_mappings();
	check_traces();
	check_pairs(argv[1]);
	check_unknown();
	check_descriptors();
	return 0;
}
