// SPDX-License-Identifier: GPL-2.0
#include "live/live.h"

#define MAX_FILES 1000
#define PREFIX "stall-"
/* With the draft that a killed run may have left. */
#define PATTERN PREFIX "[0-9]{6,18}-[0-9T]+\\.kstall(\\.[A-Z0-9]{6})?"

struct file {
	u64 number, bytes;
	const char *path;
};

static const char *shelf;
static u64 max_bytes, last_number;

void shelf_open(const char *directory, u64 max_mib)
{
	if (g_mkdir_with_parents(directory, 0700) || access(directory, R_OK | W_OK | X_OK))
		die("cannot keep recordings in %s: %s; give -o a directory", directory,
		    strerror(errno));
	shelf = directory;
	max_bytes = max_mib << 20;
}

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

const char *shelf_add(const char *recording, const char *time)
{
	const GArray *files = list_files();
	g_autoptr(GError) error = NULL;
	u64 bytes = strlen(recording);
	const char *path;

	if (bytes > max_bytes) {
		note("a recording of %s bytes was not kept; raise --keep",
		     format_count(bytes).text);
		return NULL;
	}
	for_each_row(const struct file, file, files)
		last_number = MAX(last_number, file->number);
	path = text_of("%s/" PREFIX "%06llu-%s.kstall", shelf, ++last_number, time);
	/* It does not wait for the disk, which may be what is stalling. */
	if (!g_file_set_contents_full(path, recording, -1,
				      G_FILE_SET_CONTENTS_CONSISTENT |
					      G_FILE_SET_CONTENTS_ONLY_EXISTING,
				      0600, &error)) {
		note("a recording was not kept: %s; make room there, or lower --keep",
		     error->message);
		return NULL;
	}
	for_each_row(const struct file, file, files) {
		bytes += file->bytes;
		if (bytes > max_bytes || file_nr + 1 >= MAX_FILES)
			unlink(file->path);
	}
	return path;
}
