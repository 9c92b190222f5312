// SPDX-License-Identifier: GPL-2.0
/* Has the kernel fail each allocation of one system call in turn. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/syscall.h>

#include "workload.h"

#define TABLES "/sys/kernel/debug/kstall/"
#define COLLECT "/sys/module/kstall/parameters/collect"

struct trial {
	const char *path, *text, *undo;
	int file;
	long (*act)(const struct trial *trial);
	void (*after)(const struct trial *trial, long nth, bool failed);
};

static char buffer[MIB], results[MIB];

/* Returns the length, or -1. */
static long read_into(char *text, const char *path)
{
	int file = open(path, O_RDONLY), error;
	long length = 0, got = file;

	while (got > 0 && (got = read(file, text + length, MIB / 2 - 1 - length)) > 0)
		length += got;
	error = errno;
	if (file >= 0)
		close(file);
	errno = error;
	text[length] = '\0';
	return got < 0 ? -1 : length;
}

static void put(const char *path, const char *text)
{
	int file = CHECK(open(path, O_WRONLY));

	CHECK(write(file, text, strlen(text)));
	close(file);
}

/* Goes on until the call makes fewer allocations than it is allowed. */
static void exhaust(const struct trial *trial)
{
	int control = CHECK(open("/proc/self/fail-nth", O_RDWR));
	long nth = 0, errors = 0;
	char left[24];

	do {
		int error;

		CHECK(write(control, left, sprintf(left, "%ld", ++nth)));
		error = trial->act(trial) < 0 ? errno : 0;
		left[CHECK(pread(control, left, sizeof(left) - 1, 0))] = '\0';
		CHECK(write(control, "0", 1));
		if (error && error != ENOMEM)
			errx(1, "allocation %ld gave %s", nth, strerrorname_np(error));
		errors += !!error;
		trial->after(trial, nth, error);
	} while (!strtol(left, NULL, 10));
	report("allocations", nth - 1);
	report("errors", errors);
}

static void read_results(char *text)
{
	CHECK(read_into(text + CHECK(read_into(text, TABLES "threads")), TABLES "offcpu"));
}

static void wait_for_no_hooks(long nth)
{
	for (int i = 0; CHECK(read_into(buffer, TABLES "status")); i++) {
		if (strstr(buffer, "\nhooks: 0\n"))
			return;
		if (i == 3000)
			errx(1, "allocation %ld left hooks behind", nth);
		sleep_us(20 * US_PER_MS);
	}
}

static long write_text(const struct trial *trial)
{
	return pwrite(trial->file, trial->text, strlen(trial->text), 0);
}

static void after_write(const struct trial *trial, long nth, bool failed)
{
	static long unexplained;
	int collect = CHECK(open(COLLECT, O_WRONLY));

	if (!failed)
		put(trial->path, trial->undo);
	wait_for_no_hooks(nth);
	/* Some allocations come before the module hears of the write.  This kernel has no %pe. */
	if (failed && !strstr(buffer, "no memory") && !strstr(buffer, ": -12\n") &&
	    ++unexplained < nth)
		errx(1, "allocation %ld left %s", nth, strstr(buffer, "last_error"));
	read_results(failed ? buffer : results);
	if (failed && strcmp(buffer, results))
		errx(1, "allocation %ld changed the last results", nth);
	if (write(collect, "another error", 13) > 0)
		errx(1, "last_error was not replaced");
	close(collect);
}

/* A write that fails says why, and leaves no hooks and the last window's results. */
WORKLOAD(exhaust_write, "PATH TEXT UNDO")
{
	read_results(results);
	exhaust(&(struct trial){ argv[0], argv[1], argv[2], CHECK(open(argv[0], O_WRONLY)),
				 write_text, after_write });
}

static long read_table(const struct trial *trial)
{
	return read_into(buffer, trial->path);
}

static void after_read(const struct trial *trial, long nth, bool failed)
{
	size_t same = 0;

	if (failed || !strcmp(buffer, results))
		return;
	while (buffer[same] == results[same])
		same++;
	errx(1, "allocation %ld gave no error, but at byte %zu '%.200s' became '%.200s'", nth, same,
	     results + same, buffer + same);
}

WORKLOAD(exhaust_read, "PATH")
{
	CHECK(read_into(results, argv[0]));
	exhaust(&(struct trial){ argv[0], .act = read_table, .after = after_read });
}

static long load(const struct trial *trial)
{
	return syscall(SYS_finit_module, trial->file, trial->text, 0);
}

static void after_load(const struct trial *trial, long nth, bool failed)
{
	glob_t files = {};

	if (failed && !access(COLLECT, F_OK))
		errx(1, "allocation %ld left the module loaded", nth);
	if (failed)
		return;
	glob(TABLES "*", 0, NULL, &files);
	report("files", files.gl_pathc);
	globfree(&files);
	put(COLLECT, "none");
	while (syscall(SYS_delete_module, "kstall", O_NONBLOCK) && errno == EAGAIN)
		sleep_us(20 * US_PER_MS);
}

WORKLOAD(exhaust_load, "MODULE PARAMETERS")
{
	exhaust(&(struct trial){ .text = argv[1],
				 .file = CHECK(open(argv[0], O_RDONLY)),
				 .act = load,
				 .after = after_load });
}
