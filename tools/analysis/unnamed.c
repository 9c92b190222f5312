// SPDX-License-Identifier: GPL-2.0
#include "analysis/why.h"
#include "symbols/symbols.h"

#define MAX_FILES_SHOWN 3
/* A file is not worth a line for less than this part of the first one's time. */
#define MINOR_FILE 100
/* A search takes up to a second; a database below --sysroot can be a FIFO. */
#define MAX_SEARCHES 16
#define SEARCH_SECONDS 10

/* @row is a wait or a sample. */
static void count_row(struct groups *files, const void *row, const struct thread *thread,
		      const struct user_stack *stack, u64 leaf, u64 ns, bool on_cpu)
{
	for (guint i = 0; stack && ns && i < stack->sound_depth; i++) {
		struct user_frame frame = user_frame_at(stack, i, leaf);
		struct unnamed *unnamed;

		if (user_function_at(frame)->size)
			continue;
		unnamed = groups_add(files, sizeof(*unnamed), format_count(frame.file->id).text, 0);
		if (unnamed->counted != row)
			*unnamed = (struct unnamed){
				unnamed->key, unnamed->ns + ns, unnamed->cpu_ns + on_cpu * ns,
				frame.file,   thread,		row
			};
	}
}

GPtrArray *find_unnamed(const struct recording *recording)
{
	struct groups files = {};
	u64 cpu_ns = 0, weight = 0;

	for_each_row(const struct wait, wait, recording->waits)
		count_row(&files, wait, wait->thread, wait->user, 0, wait->total_ns, false);
	for_each_row(const struct thread, thread, recording->threads)
		cpu_ns += thread_cpu_ns(thread);
	for_each_row(const struct sample, sample, recording->samples)
		if (sample->thread && sample->event == *recording->events)
			weight += sample->weight;
	for_each_row(const struct sample, sample, recording->samples)
		if (sample->event == *recording->events)
			count_row(&files, sample, sample->thread, sample->user, sample_leaf(sample),
				  saturated(sample->weight * fraction(cpu_ns, weight)), true);
	return groups_rank(&files);
}

static void limit_search(void *unused)
{
	alarm(SEARCH_SECONDS);
}

/* The Debian package that has @path, or NULL. */
static const char *package_of(const char *path)
{
	const char *database = text_of("%s/var/lib/dpkg", sysroot);
	/* Packages list in /lib what a merged system has in /usr/lib. */
	const char *const argv[] = {
		"dpkg-query", "--admindir",
		database,     "--search",
		path,	      g_str_has_prefix(path, "/usr/") ? path + strlen("/usr") : NULL,
		NULL
	};
	g_autofree char *answer = NULL;
	static int nr_searches;

	if (*path != '/' || strpbrk(path, "*?[\\") || !g_file_test(database, G_FILE_TEST_IS_DIR) ||
	    nr_searches++ >= MAX_SEARCHES ||
	    !g_spawn_sync(NULL, (char **)argv, NULL,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, limit_search, NULL,
			  &answer, NULL, NULL, NULL) ||
	    !*answer || g_str_has_prefix(answer, "diversion "))
		return NULL;
	return intern_take(g_strndup(answer, strcspn(answer, ":,")));
}

/* How to get a map of its generated code from the runtime of @thread. */
static const char *jit_remedy(const struct recording *recording, const struct thread *thread)
{
	static const char *const ways[][2] = {
		{ "node.*|MainThread", "start node with --perf-basic-prof" },
		{ "deno", "start deno with --v8-flags=--perf-basic-prof" },
		{ "java",
		  "start java with -XX:+PreserveFramePointer, and run 'jcmd PID Compiler.perfmap' before the recording ends" },
		{ "dotnet", "start it with DOTNET_PerfMapEnabled=1" },
		{ "python.*", "start python with -X perf" },
		{ "ruby.*", "start ruby with --yjit-perf" },
		{ "beam.*", "start erl with +JPperf true" },
		{ "php.*", "start php with -d opcache.jit_debug=16" },
		{ "wasmtime", "start wasmtime with --profile=perfmap" },
	};

	for_each_row(const struct thread, leader, recording->threads)
		if (thread && thread->tgid && leader->pid == thread->tgid)
			thread = leader;
	for (size_t i = 0; thread && i < ARRAY_SIZE(ways); i++)
		if (text_matches(thread->comm, ways[i][0]))
			return ways[i][1];
	return "have the runtime write /tmp/perf-PID.map while kstall records";
}

static const char *remedy_for(const struct recording *recording, const struct unnamed *unnamed)
{
	const struct user_file *file = unnamed->file;
	const char *package;

	if (g_str_has_prefix(file->path, "[jit"))
		return jit_remedy(recording, unnamed->thread);
	if (!strcmp(file->path, VDSO_NAME))
		return "record with the kernel's debug package installed";
	if (!file->build_id)
		return "it has no build id, so record it with kstall, unstripped";
	if (!file->binary || file->binary->fd < 0)
		return text_of("give --sysroot a tree that has it with build id %s",
			       file->build_id);
	package = package_of(file->path);
	if (package)
		return text_of("install %s-%s", package,
			       strcmp(package, "libc6") ? "dbgsym" : "dbg");
	return text_of("install its debug file, build id %s", file->build_id);
}

bool user_stacks_are_estimated(const struct recording *recording)
{
	return status_get(recording->status, "user_unwinder") &&
	       status_get_u64(recording->status, "user_copies");
}

const char *describe_unnamed(const struct recording *recording, const struct unnamed *unnamed)
{
	GString *line = arena_string("Names missing in ");

	say(line, "%s, for %s off CPU and %s on: %s.", unnamed->file->path,
	    format_duration(unnamed->ns - unnamed->cpu_ns).text,
	    format_duration(unnamed->cpu_ns).text, remedy_for(recording, unnamed));
	return text_clean(line->str);
}

void note_user_stack_caveats(const struct recording *recording)
{
	GPtrArray *files = find_unnamed(recording);

	if (user_stacks_are_estimated(recording))
		note("Totals are exact; their split among user stacks is an estimate.");
	for_first_entries(const struct unnamed, file, files, MAX_FILES_SHOWN)
		if (file->ns >= ((struct unnamed *)files->pdata[0])->ns / MINOR_FILE)
			note("%s", describe_unnamed(recording, file));
}
