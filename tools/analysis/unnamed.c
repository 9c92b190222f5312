// SPDX-License-Identifier: GPL-2.0
#include "analysis/unnamed.h"

#include <string.h>
#include <unistd.h>

#include "recording/samples.h"
#include "util/units.h"
#include "symbols/binary.h"
#include "recording/names.h"
#include "util/message.h"
#include "util/text.h"

#define MAX_FILES_SHOWN 3
/* A file is not worth a line for less than this part of the first one's time. */
#define MINOR_FILE 100
/* A search takes up to a second; a database below --sysroot can be a FIFO. */
#define MAX_SEARCHES 16
#define SEARCH_SECONDS 10

struct census {
	const struct recording *recording;
	GArray *files; /* in the recording's order */
	u64 *counted_in; /* the last row that each was counted for */
	u64 row;
};

static void count_stack(struct census *census, const struct user_stack *stack, u64 offcpu_ns,
			u64 cpu_ns)
{
	const struct user_file *first = (void *)census->recording->user->files->data;
	guint depth = stack ? user_stack_sound_depth(stack) : 0;

	census->row++;
	for (guint i = 0; i < depth; i++) {
		size_t index = stack->frames[i].file - first;
		struct unnamed *unnamed = &g_array_index(census->files, struct unnamed, index);

		if (census->counted_in[index] == census->row ||
		    user_function_at(census->recording, stack->frames[i])->size)
			continue;
		census->counted_in[index] = census->row;
		unnamed->file = stack->frames[i].file;
		unnamed->offcpu_ns += offcpu_ns;
		unnamed->cpu_ns += cpu_ns;
	}
}

static double ns_per_weight(const struct recording *recording)
{
	const struct sample *sample;
	const struct thread *thread;
	double ns = 0, weight = 0;

	for_each_row(thread, recording->threads)
		for (int bucket = 0; bucket < KST_FIRST_REASON; bucket++)
			ns += (double)thread->bucket_ns[bucket];
	for_each_row(sample, recording->samples)
		if (sample->thread && sample->event == recording->events[0])
			weight += (double)sample->weight;
	return fraction(ns, weight);
}

static u64 time_of(const struct unnamed *unnamed)
{
	return unnamed->offcpu_ns + unnamed->cpu_ns;
}

static int most_time_first(const void *a, const void *b)
{
	return larger_first(time_of(a), time_of(b));
}

GArray *find_unnamed(const struct recording *recording)
{
	guint count = recording->user->files->len;
	u64 *counted_in = g_new0(u64, count);
	struct census census = { recording, g_array_new(false, true, sizeof(struct unnamed)),
				 counted_in, 0 };
	double scale = ns_per_weight(recording);
	const struct sample *sample;
	const struct wait *wait;

	g_array_set_size(census.files, count);
	for_each_row(wait, recording->waits)
		count_stack(&census, wait->user, wait->total_ns, 0);
	for_each_row(sample, recording->samples)
		if (sample->event == recording->events[0])
			count_stack(&census, sample->user, 0,
				    saturated((double)sample->weight * scale));
	g_free(counted_in);

	g_array_sort(census.files, most_time_first);
	while (count && !time_of(&g_array_index(census.files, struct unnamed, count - 1)))
		count--;
	return g_array_set_size(census.files, count);
}

static void limit_search(void *unused G_GNUC_UNUSED)
{
	alarm(SEARCH_SECONDS);
}

/* The Debian package that has @path, or NULL. */
static char *package_of(const char *path)
{
	g_autofree char *database = g_strconcat(binaries_sysroot(), "/var/lib/dpkg", NULL);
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
	return g_strndup(answer, strcspn(answer, ":,"));
}

static char *remedy_for(const struct user_file *file)
{
	g_autofree char *package = NULL;

	if (g_str_has_prefix(file->path, "[jit"))
		return g_strdup("have the runtime write /tmp/perf-PID.map while kstall records");
	if (!strcmp(file->path, VDSO_NAME))
		return g_strdup("record with the kernel's debug package installed");
	if (!file->build_id)
		return g_strdup("it has no build id, so record it with kstall, unstripped");
	if (!file->binary || file->binary->fd < 0)
		return g_strdup_printf("give --sysroot a tree that has it with build id %s",
				       file->build_id);
	package = package_of(file->path);
	if (package)
		return g_strdup_printf("install %s-%s", package,
				       strcmp(package, "libc6") ? "dbgsym" : "dbg");
	return g_strdup_printf("install its debug file, build id %s", file->build_id);
}

char *unnamed_remedy(const struct unnamed *unnamed)
{
	return text_clean(remedy_for(unnamed->file));
}

bool user_stacks_are_estimated(const struct recording *recording)
{
	return status_get(recording->status, "user_unwinder") &&
	       status_get_u64(recording->status, "user_copies");
}

GPtrArray *user_stack_caveats(const struct recording *recording)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GArray) files = find_unnamed(recording);
	const struct unnamed *all = (void *)files->data;

	if (user_stacks_are_estimated(recording))
		g_ptr_array_add(
			lines,
			g_strdup(
				"Totals are exact; their split among user stacks is an estimate."));
	for (guint i = 0; i < MIN(files->len, MAX_FILES_SHOWN); i++) {
		g_autofree char *remedy = NULL;

		if (time_of(&all[i]) < time_of(all) / MINOR_FILE)
			break;
		remedy = unnamed_remedy(&all[i]);
		g_ptr_array_add(lines,
				text_clean(g_strdup_printf(
					"Names missing in %s, for %s off CPU and %s on: %s.",
					all[i].file->path, format_duration(all[i].offcpu_ns).text,
					format_duration(all[i].cpu_ns).text, remedy)));
	}
	return lines;
}

void note_user_stack_caveats(const struct recording *recording)
{
	g_autoptr(GPtrArray) lines = user_stack_caveats(recording);

	for (guint i = 0; i < lines->len; i++)
		note("%s", (const char *)lines->pdata[i]);
}
