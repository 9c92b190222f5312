// SPDX-License-Identifier: GPL-2.0
#include <archive.h>
#include <archive_entry.h>

#include "util/output.h"

struct output {
	const char *name;
	mode_t mode;
	FILE *stream;
	char *destination; /* NULL where the stream is the destination itself */
	char *draft; /* exists between output_begin() and output_commit() */
	sigset_t old_mask;
};

static void forget_draft(struct output *output)
{
	g_clear_pointer(&output->draft, g_free);
	sigprocmask(SIG_SETMASK, &output->old_mask, NULL);
}

static void remove_draft(struct output *output)
{
	if (!output->draft)
		return;
	unlink(output->draft);
	forget_draft(output);
}

static G_GNUC_NORETURN void die_unwritable(struct output *output)
{
	const char *cause = strerror(errno);

	remove_draft(output);
	die("cannot write %s: %s; choose another place with -o", output->name, cause);
}

/* Signals wait while a draft exists, so that none can leave it behind. */
static bool create_draft(struct output *output)
{
	g_autofree char *directory = g_path_get_dirname(output->destination);
	sigset_t all;
	int fd;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &output->old_mask);
	output->draft = g_build_filename(directory, ".kstall-XXXXXX", NULL);
	fd = g_mkstemp_full(output->draft, O_WRONLY | O_CLOEXEC, (int)output->mode);
	if (fd < 0)
		forget_draft(output);
	output->stream = fd < 0 ? NULL : fdopen(fd, "w");
	return output->stream;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_stdout(const struct stat *file)
{
	struct stat out;

	return !fstat(STDOUT_FILENO, &out) && is_same_file(&out, file);
}

/* The kernel follows the link, since it knows which links root must not trust. */
static char *follow_dangling_link(const char *path)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, OUTPUT_PRIVATE);
	struct stat created, found;
	char *target;

	if (fd < 0)
		return NULL;
	target = realpath(path, NULL);
	if (target && (fstat(fd, &created) || lstat(target, &found) || created.st_size ||
		       !is_same_file(&created, &found) || unlink(target)))
		g_clear_pointer(&target, free);
	close(fd);
	return target;
}

static void prepare_file(struct output *output, const char *path)
{
	struct stat file;

	if (stat(path, &file)) {
		if (errno == ENOENT)
			output->destination = lstat(path, &file) ? strdup(path) :
								   follow_dangling_link(path);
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
	struct output *output = arena_new(struct output, 1);

	output->mode = mode;
	if (!path || !strcmp(path, "-")) {
		output->name = "standard output";
		output->stream = stdout;
		return output;
	}

	output->name = path;
	prepare_file(output, path);
	if (output->destination && create_draft(output)) {
		fclose(output->stream);
		remove_draft(output);
	} else if (!output->stream) {
		die_unwritable(output);
	}
	return output;
}

struct output *output_for_picture(const char *path, bool shares_stdout)
{
	struct output *output = path ? output_prepare(path, OUTPUT_PUBLIC) : NULL;

	if (shares_stdout && output_is_stdout(output))
		die_usage(
			"the picture can't share standard output with the results; give -o a file");
	return output;
}

bool output_is_stdout(const struct output *output)
{
	return output && !output->destination && output->stream == stdout;
}

void output_spare(const struct output *output, const char *path)
{
	g_autofree char *resolved = realpath(path, NULL);

	if (output && resolved && !g_strcmp0(resolved, output->destination))
		die_usage("-o names the input, %s; choose another name", path);
}

static bool begin(struct output *output)
{
	struct stat file;

	if (output->destination)
		return create_draft(output);
	/* The shell has made this file, with its own idea of who may read it. */
	if (output->mode == OUTPUT_PRIVATE && !fstat(fileno(output->stream), &file) &&
	    S_ISREG(file.st_mode) && fchmod(fileno(output->stream), file.st_mode & 0700))
		note("cannot make %s private: %s", output->name, strerror(errno));
	return true;
}

FILE *output_begin(struct output *output)
{
	if (!begin(output))
		die_unwritable(output);
	return output->stream;
}

static bool commit(struct output *output)
{
	if (fflush(output->stream) || ferror(output->stream))
		return false;
	if (output->destination) {
		if (fsync(fileno(output->stream)) || rename(output->draft, output->destination))
			return false;
		forget_draft(output);
	}
	if (output->stream != stdout)
		fclose(output->stream);
	return true;
}

void output_commit(struct output *output)
{
	if (!commit(output))
		die_unwritable(output);
}

static bool put_packed(FILE *stream, int (*add_filter)(struct archive *), const char *text)
{
	struct archive_entry *entry = archive_entry_new();
	struct archive *writer = archive_write_new();
	bool whole;

	archive_entry_set_filetype(entry, AE_IFREG);
	whole = !add_filter(writer) && !archive_write_set_format_raw(writer) &&
		!archive_write_set_bytes_in_last_block(writer, 1) &&
		!archive_write_open_FILE(writer, stream) && !archive_write_header(writer, entry) &&
		archive_write_data(writer, text, strlen(text)) >= 0 && !archive_write_close(writer);
	archive_write_free(writer);
	archive_entry_free(entry);
	return whole;
}

static bool put(const struct output *output, const char *text)
{
	if (g_str_has_suffix(output->name, ".gz"))
		return put_packed(output->stream, archive_write_add_filter_gzip, text);
	if (g_str_has_suffix(output->name, ".xz"))
		return put_packed(output->stream, archive_write_add_filter_xz, text);
	if (g_str_has_suffix(output->name, ".zst"))
		return put_packed(output->stream, archive_write_add_filter_zstd, text);
	return fputs(text, output->stream) >= 0;
}

bool output_save(struct output *output, const char *text)
{
	int error;

	if (begin(output) && put(output, text) && commit(output))
		return true;
	error = errno;
	remove_draft(output);
	if (output->stream == stdout)
		clearerr(stdout);
	else if (output->stream)
		fclose(output->stream);
	note("cannot write %s: %s", output->name, strerror(error));
	return false;
}

char *output_save_anywhere(const char *text)
{
	const char *const places[] = { g_get_tmp_dir(), "/var/tmp", "/dev/shm" };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		char *path = g_build_filename(places[i], "kstall-XXXXXX.kstall", NULL);
		int fd = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, OUTPUT_PRIVATE);

		if (fd >= 0) {
			bool whole = dprintf(fd, "%s", text) == (int)strlen(text) && !fsync(fd);

			close(fd);
			if (whole)
				return path;
			unlink(path);
		}
		g_free(path);
	}
	return NULL;
}

void output_close_stdout(void)
{
	/* Only another write tells why an earlier one failed. */
	if (ferror(stdout))
		putchar('\n');
	/* A reader that has seen enough is no error to speak of. */
	if (fflush(stdout) && errno == EPIPE)
		exit(128 + SIGPIPE);
	output_commit(output_prepare(NULL, OUTPUT_PUBLIC));
}
