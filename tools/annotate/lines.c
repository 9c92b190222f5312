// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>

#include "annotate/annotate.h"
#include "symbols/symbols.h"

#define MAX_SOURCE_BYTES (64 << 20)
#define MAX_LINE_BYTES 1000

struct sources {
	const struct stat *program;
	GHashTable *texts; /* by path; empty for a file that is not to be shown */
	u64 bytes_left;
};

/* Another user's program gets only that user's files shown. */
static char *read_source(struct sources *sources, const char *path)
{
	struct stat info;
	int fd = foreign_open("", path, 0, &info);
	char *text = NULL;

	if (fd < 0)
		return g_strdup("");
	if ((foreign_is_trusted(sources->program) || info.st_uid == sources->program->st_uid) &&
	    (u64)info.st_size <= sources->bytes_left) {
		sources->bytes_left -= info.st_size;
		text = g_malloc0(info.st_size + 1);
		if (read(fd, text, info.st_size) < 0)
			*text = '\0';
	}
	close(fd);
	return text ?: g_strdup("");
}

static const char *source_line(struct sources *sources, const char *path, int number)
{
	const char *line;

	if (!g_hash_table_contains(sources->texts, path))
		g_hash_table_insert(sources->texts, (void *)path,
				    arena_keep(read_source(sources, path), g_free));
	line = g_hash_table_lookup(sources->texts, path);
	while (line && --number > 0 && (line = strchr(line, '\n')))
		line++;
	return line && *line ? clean_line(line, MIN(strcspn(line, "\n"), MAX_LINE_BYTES)) : NULL;
}

void lines_add_sources(struct listing *listing, const struct elf_file *program)
{
	struct sources sources = { &program->info, arena_map(NULL, NULL), MAX_SOURCE_BYTES };
	const char *before = NULL;

	for_each_row(struct instruction, instruction, listing->instructions) {
		const char *location = instruction->location;

		if (location && g_strcmp0(location, before)) {
			const char *colon = strrchr(location, ':');
			const char *path = intern_take(g_strndup(location, colon - location));

			instruction->source =
				source_line(&sources, path, (int)strtol(colon + 1, NULL, 10));
		}
		before = location;
	}
}

static char *location_of(struct binary *binary, u64 address)
{
	Dwarf_Die *unit = scopes_unit(binary, &address);
	Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address) : NULL;
	const char *file = dwarf_linesrc(line, NULL, NULL), *directory;
	g_autofree char *path = NULL;
	Dwarf_Attribute attribute;
	int number = 0;

	dwarf_lineno(line, &number);
	directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute)) ?: "";
	if (file && number > 0)
		path = g_build_filename(*file == '/' ? "" : directory, file, NULL);
	if (!path || strlen(path) >= PATH_MAX)
		return NULL;
	return text_clean(g_strdup_printf("%s:%d", path, number));
}

void lines_locate(struct listing *listing, const struct elf_file *program,
		  const char *recorded_path, u64 offset)
{
	struct binary *binary = binary_new(recorded_path, NULL);
	u64 start;

	binary->fd = program->fd;
	binary->opened = program->info;
	if (!debuginfo_has_dwarf(binary))
		return;
	start = binary_address(binary, offset);
	for_each_row(struct instruction, instruction, listing->instructions)
		instruction->location =
			location_of(binary, start + instruction->address - listing->range.address);
}
