// SPDX-License-Identifier: GPL-2.0
#include "user/jitmap.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "user/demangle.h"
#include "user/symbols.h"
#include "util/foreign.h"
#include "util/message.h"

/* For all maps together. */
#define MAX_MIB 256
#define MAX_NAMES 4000000

static u64 bytes_left = (u64)MAX_MIB << 20;
static u64 names_left = MAX_NAMES;

/* Anyone can create the file, and a hard link gives another's file its name. */
static bool may_read(const char *path, const struct stat *info, uid_t owner)
{
	if ((info->st_uid && info->st_uid != owner) || info->st_nlink > 1)
		note("%s is not the process's own file, and is ignored", path);
	else if ((u64)info->st_size > bytes_left)
		note("%s is past the limit of %d MiB for JIT maps, and is ignored", path, MAX_MIB);
	else
		return true;
	return false;
}

/* Each line is "START SIZE NAME". Of two for one address, the later counts. */
static void add_line(GArray *symbols, char *line)
{
	static GStringChunk *names;
	struct symbol symbol = { .rank = -(int)symbols->len };

	symbol.start = g_ascii_strtoull(line, &line, 16);
	symbol.size = g_ascii_strtoull(line, &line, 16);
	if (!symbol.size || !g_ascii_isspace(*line) || !*g_strstrip(line))
		return;
	if (!names)
		names = g_string_chunk_new(1 << 16);
	symbol.name = g_string_chunk_insert(names, line);
	g_array_append_val(symbols, symbol);
	if (!--names_left)
		note("the JIT maps have over %d names; later ones are ignored", MAX_NAMES);
}

/* Only @size bytes: the file may grow as fast as it is read. */
static void read_lines(GArray *symbols, FILE *file, off_t size)
{
	char line[NAME_MAX_BYTES];
	size_t length = 0;

	for (int c = 0; c != EOF && names_left;) {
		c = size-- > 0 ? getc_unlocked(file) : EOF;
		if (c == '\n' || c == EOF) {
			line[length] = '\0';
			add_line(symbols, line);
			length = 0;
		} else if (length < sizeof(line) - 1) {
			line[length++] = (char)c;
		}
	}
}

void jitmap_read(struct binary *binary, const char *root, const char *path, uid_t owner)
{
	struct stat info;
	FILE *file;
	int fd = binary->symbols ? -1 : foreign_open(root, path, O_NOFOLLOW, &info);

	if (fd < 0)
		return;
	binary->symbols = g_array_new(false, false, sizeof(struct symbol));
	file = may_read(path, &info, owner) ? fdopen(fd, "r") : NULL;
	if (!file) {
		close(fd);
		return;
	}
	bytes_left -= info.st_size;
	read_lines(binary->symbols, file, info.st_size);
	fclose(file);
	symbols_sort(binary->symbols);
}
