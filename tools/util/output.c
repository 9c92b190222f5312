// SPDX-License-Identifier: GPL-2.0
#include "util/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/message.h"

struct output {
	const char *name;
	mode_t mode;
	FILE *stream;
	char *destination; /* NULL where the stream is the destination itself */
	char *draft; /* exists between output_begin() and output_commit() */
	sigset_t old_mask;
};

static G_GNUC_NORETURN void die_unwritable(const struct output *output)
{
	const char *cause = strerror(errno);

	if (output->draft)
		unlink(output->draft);
	die("cannot write %s: %s; choose another place with -o", output->name, cause);
}

/* Signals wait while a draft exists, so that none can leave it behind. */
static void create_draft(struct output *output)
{
	char *directory = g_path_get_dirname(output->destination);
	char *draft = g_build_filename(directory, ".kstall-XXXXXX", NULL);
	sigset_t all;
	int fd;

	g_free(directory);
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &output->old_mask);

	fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, (int)output->mode);
	if (fd < 0)
		die_unwritable(output);
	output->draft = draft;
	output->stream = fdopen(fd, "w");
	if (!output->stream)
		die_unwritable(output);
}

static void forget_draft(struct output *output)
{
	g_free(output->draft);
	output->draft = NULL;
	sigprocmask(SIG_SETMASK, &output->old_mask, NULL);
}

static bool is_stdout(const struct stat *file)
{
	struct stat out;

	return !fstat(STDOUT_FILENO, &out) && out.st_dev == file->st_dev &&
	       out.st_ino == file->st_ino;
}

static void prepare_file(struct output *output, const char *path)
{
	struct stat file;

	if (stat(path, &file)) {
		if (errno == ENOENT)
			output->destination = strdup(path);
	} else if (is_stdout(&file)) {
		output->stream = stdout;
	} else if (!S_ISREG(file.st_mode)) {
		output->stream = fopen(path, "we");
	} else if (!access(path, W_OK)) {
		output->destination = realpath(path, NULL);
	}
}

struct output *output_prepare(const char *path, mode_t mode)
{
	struct output *output = g_new0(struct output, 1);

	output->mode = mode;
	if (!path || !strcmp(path, "-")) {
		output->name = "standard output";
		output->stream = stdout;
		return output;
	}

	output->name = path;
	prepare_file(output, path);
	if (output->destination) {
		create_draft(output);
		fclose(output->stream);
		unlink(output->draft);
		forget_draft(output);
	} else if (!output->stream) {
		die_unwritable(output);
	}
	return output;
}

bool output_is_stdout(const struct output *output)
{
	return !output->destination && output->stream == stdout;
}

bool output_replaces(const struct output *output, const char *path)
{
	char *resolved = realpath(path, NULL);
	bool same = resolved && !g_strcmp0(resolved, output->destination);

	free(resolved);
	return same;
}

FILE *output_begin(struct output *output)
{
	if (output->destination)
		create_draft(output);
	return output->stream;
}

void output_commit(struct output *output)
{
	if (fflush(output->stream) || ferror(output->stream))
		die_unwritable(output);
	if (output->destination) {
		if (fsync(fileno(output->stream)) || rename(output->draft, output->destination))
			die_unwritable(output);
		forget_draft(output);
	}
	if (output->stream != stdout)
		fclose(output->stream);
	free(output->destination);
	g_free(output);
}

void output_flush_stdout(void)
{
	output_commit(output_prepare(NULL, OUTPUT_PUBLIC));
}
