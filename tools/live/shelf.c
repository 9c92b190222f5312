// SPDX-License-Identifier: GPL-2.0
#include <sys/wait.h>

#include "live/live.h"

#define MAX_FILES 1000
/* The disk may be what is stalling. A report waits this long for it, and so many files can. */
#define PATIENCE_MS 200
#define MAX_WRITERS 4
#define PREFIX "stall-"
/* With the draft that a killed run may have left. */
#define PATTERN PREFIX "[0-9]{6,18}-[0-9T]+\\.kstall(\\.[A-Z0-9]{6})?"

struct file {
	u64 number, bytes;
	const char *path;
};

static const char *shelf;
static u64 max_bytes, last_number;

/* The newest first. They are numbered, since the clock can step back. */
static GArray *list_files(void)
{
	g_autoptr(GDir) directory = g_dir_open(shelf, 0, NULL);
	g_autoptr(GRegex) pattern = g_regex_new("^" PATTERN "$", 0, 0, NULL);
	GArray *files = arena_array(sizeof(struct file));
	const char *name;

	while (directory && (name = g_dir_read_name(directory))) {
		const char *path = text_of("%s/%s", shelf, name);
		struct stat file;

		if (g_regex_match(pattern, name, 0, NULL) && !lstat(path, &file) &&
		    S_ISREG(file.st_mode))
			add_row(files, struct file,
				g_ascii_strtoull(name + strlen(PREFIX), NULL, 10), file.st_size,
				path);
	}
	rank_rows(files, offsetof(struct file, number));
	return files;
}

void shelf_open(const char *directory, u64 max_mib)
{
	if (g_mkdir_with_parents(directory, 0700) || access(directory, R_OK | W_OK | X_OK))
		die("cannot keep recordings in %s: %s; give -o a directory", directory,
		    strerror(errno));
	shelf = directory;
	max_bytes = max_mib << 20;
	for_each_row(const struct file, file, list_files())
		last_number = MAX(last_number, file->number);
}

/* In a child, which holds nothing of the module's. Returns its exit status. */
static int save(const char *path, const char *recording)
{
	g_autoptr(GError) error = NULL;
	u64 bytes = 0;

	if (!g_file_set_contents_full(path, recording, -1,
				      G_FILE_SET_CONTENTS_CONSISTENT |
					      G_FILE_SET_CONTENTS_ONLY_EXISTING,
				      0600, &error)) {
		note("a recording was not kept: %s; make room there, or lower --keep",
		     error->message);
		return EXIT_FAILURE;
	}
	for_each_row(const struct file, file, list_files()) {
		bytes += file->bytes;
		if (file_nr && (bytes > max_bytes || file_nr >= MAX_FILES))
			unlink(file->path);
	}
	return 0;
}

const char *shelf_add(const char *recording, const char *time)
{
	const char *path = text_of("%s/" PREFIX "%06llu-%s.kstall", shelf, ++last_number, time);
	static pid_t writers[MAX_WRITERS];
	pid_t *writer = NULL;
	int status = 0;

	for (pid_t *each = writers; each < writers + MAX_WRITERS; each++)
		if (*each <= 0 || waitpid(*each, NULL, WNOHANG))
			*(writer = each) = 0;
	if (!writer || strlen(recording) > max_bytes) {
		note("a recording was not kept; %s",
		     writer ? "raise --keep" : "its disk is stalled, so choose another with -o");
		return NULL;
	}
	fflush(stdout);
	*writer = fork();
	if (!*writer) {
		closefrom(STDERR_FILENO + 1);
		_exit(save(path, recording));
	}
	if (*writer < 0) {
		note("a recording was not kept: %s; check free memory", strerror(errno));
		return NULL;
	}
	for (int ms = 0; ms < PATIENCE_MS && !waitpid(*writer, &status, WNOHANG); ms += 2)
		g_usleep(2000);
	return status ? NULL : path;
}
