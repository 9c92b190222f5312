// SPDX-License-Identifier: GPL-2.0
#include "symbols/symbols.h"

/* For all maps together. */
#define MAX_MIB 256
#define MAX_NAMES 4000000

struct map {
	int fd;
	struct stat info;
};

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
	struct symbol symbol = { .rank = -(int)symbols->len };

	symbol.start = g_ascii_strtoull(line, &line, 16);
	symbol.size = g_ascii_strtoull(line, &line, 16);
	if (!symbol.size || !g_ascii_isspace(*line) || !*g_strstrip(line))
		return;
	symbol.name = g_strdup(line);
	g_array_append_val(symbols, symbol);
	if (!--names_left)
		note("the JIT maps have over %d names; later ones are ignored", MAX_NAMES);
}

/* Only as much as there was: the file may grow as fast as it is read. */
static void read_lines(void *data, const GString *request, GString *reply)
{
	g_autoptr(GArray) symbols = g_array_new(false, false, sizeof(struct symbol));
	const struct map *map = data;
	FILE *file = fdopen(map->fd, "r");
	off_t size = map->info.st_size;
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
	symbols_reply(reply, NULL, symbols);
}

void jitmap_read(struct binary *binary, const char *root, const char *path, uid_t owner)
{
	struct map map;

	map.fd = binary->symbols ? -1 : foreign_open(root, path, O_NOFOLLOW, &map.info);
	if (map.fd < 0)
		return;
	if (may_read(path, &map.info, owner) && symbols_read_by(binary, map.fd, read_lines, &map)) {
		bytes_left -= map.info.st_size;
		names_left -= MIN(names_left, binary->symbols->len);
	} else {
		binary->symbols = g_array_new(false, false, sizeof(struct symbol));
	}
	close(map.fd);
}
