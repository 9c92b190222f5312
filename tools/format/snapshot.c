// SPDX-License-Identifier: GPL-2.0
#include "format/snapshot.h"

#include <kstall/snapshot.h>
#include <string.h>

#include "util/message.h"
#include "util/text.h"

#define BEGIN KST_SNAPSHOT_BEGIN " "
#define END KST_SNAPSHOT_END " "
#define COPY_AGAIN "copy the snapshot again"

struct line {
	char *text;
	size_t number;
};

/* The first line may follow a prompt, but nothing follows the version. */
static const char *find_begin(const char *text)
{
	while ((text = strstr(text, BEGIN))) {
		const char *version = text + strlen(BEGIN);
		const char *rest = version + strspn(version, "0123456789");

		if (rest > version && strchr("\r\n", rest[strspn(rest, " \t")]))
			return text;
		text = version;
	}
	return NULL;
}

bool snapshot_detect(const char *text)
{
	return find_begin(text) || strstr(text, "\n" END);
}

static size_t count_lines(const char *text, const char *end)
{
	size_t count = 0;

	for (; text < end; text++)
		count += *text == '\n';
	return count;
}

static bool check_version(const char *line, GError **error)
{
	const char *version = line + strlen(BEGIN);

	if (g_ascii_strtoull(version, NULL, 10) > KST_SNAPSHOT_VERSION)
		return fail(error, "its format is version %.20s, newer than %d; update kstall",
			    version, KST_SNAPSHOT_VERSION);
	return true;
}

static bool check_end(const char *line, u64 nr_lines, GError **error)
{
	u64 expected = g_ascii_strtoull(line + strlen(END), NULL, 10);

	if (nr_lines != expected)
		return fail(error, "the snapshot has %llu lines, but its last line says %llu; %s",
			    nr_lines, expected, COPY_AGAIN ", after 'dmesg -n 1' on a console");
	return true;
}

static bool is_heading(const char *line)
{
	return *line == '[' && g_str_has_suffix(line, "]") && !strchr(line, ' ');
}

static GArray *add_section(struct snapshot *snapshot, const struct line *heading, GError **error)
{
	char *name = heading->text + 1;
	GArray *lines;

	name[strlen(name) - 1] = '\0';
	if (snapshot_has(snapshot, name)) {
		fail(error, "line %zu: a second [%.40s]; " COPY_AGAIN, heading->number, name);
		return NULL;
	}
	if (g_hash_table_size(snapshot->sections) == SNAPSHOT_MAX_SECTIONS) {
		fail(error, "more than the limit of %d sections; " COPY_AGAIN,
		     SNAPSHOT_MAX_SECTIONS);
		return NULL;
	}
	lines = g_array_new(false, false, sizeof(struct line));
	g_hash_table_insert(snapshot->sections, name, lines);
	return lines;
}

static bool split_sections(struct snapshot *snapshot, char *text, GError **error)
{
	char *cursor = (char *)find_begin(text);
	GArray *section = NULL;
	struct line line;
	u64 nr_lines = 0;

	if (!cursor)
		return fail(error, "no '" BEGIN "N' line; %s",
			    "give a whole file from 'kstall record' or 'cat snapshot'");
	line.number = count_lines(text, cursor) + 1;
	if (!check_version(text_next_line(&cursor), error))
		return false;

	while ((line.text = text_next_line(&cursor))) {
		line.number++;
		if (!*line.text)
			continue;
		if (g_str_has_prefix(line.text, END))
			return check_end(line.text, nr_lines, error);
		if (++nr_lines > SNAPSHOT_MAX_LINES)
			return fail(error, "more than the limit of %d lines; record fewer threads",
				    SNAPSHOT_MAX_LINES);
		if (strlen(line.text) > SNAPSHOT_MAX_LINE_KIB << 10)
			return fail(error,
				    "line %zu is longer than the limit of %d KiB; " COPY_AGAIN,
				    line.number, SNAPSHOT_MAX_LINE_KIB);
		if (is_heading(line.text)) {
			section = add_section(snapshot, &line, error);
			if (!section)
				return false;
		} else if (section) {
			g_array_append_val(section, line);
		}
	}
	return fail(error, "the snapshot is cut off before its '" END "N' line; " COPY_AGAIN);
}

static bool read_status(struct snapshot *snapshot, GError **error)
{
	GArray *lines = g_hash_table_lookup(snapshot->sections, "status");

	if (!lines)
		return fail(error, "the snapshot has no [status]; " COPY_AGAIN);
	for (guint i = 0; i < lines->len; i++) {
		const struct line *line = &g_array_index(lines, struct line, i);

		if (i == SNAPSHOT_MAX_COLUMNS)
			return fail(error,
				    "[status] has more than the limit of %u keys; " COPY_AGAIN, i);
		if (!status_add_line(snapshot->status, line->text))
			return fail(error, "line %zu: not 'key: value'; " COPY_AGAIN, line->number);
	}
	return true;
}

static void free_lines(void *lines)
{
	g_array_unref(lines);
}

struct snapshot *snapshot_parse(char *text, GError **error)
{
	struct snapshot *snapshot = g_new(struct snapshot, 1);

	snapshot->status = status_new();
	snapshot->sections = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_lines);
	if (split_sections(snapshot, text, error) && read_status(snapshot, error))
		return snapshot;
	snapshot_free(snapshot);
	return NULL;
}

void snapshot_free(struct snapshot *snapshot)
{
	status_free(snapshot->status);
	g_hash_table_unref(snapshot->sections);
	g_free(snapshot);
}

bool snapshot_has(const struct snapshot *snapshot, const char *section)
{
	return g_hash_table_contains(snapshot->sections, section);
}

/* For each field of a table's rows, the column that wants it, or NULL. */
struct layout {
	const struct column *fields[SNAPSHOT_MAX_COLUMNS];
	size_t nr_fields;
};

static bool read_layout(struct layout *layout, const struct line *line,
			const struct column *columns, GError **error)
{
	const char *names[SNAPSHOT_MAX_COLUMNS];
	char *cursor = line->text + 1;
	const char *name;

	if (*line->text != '#')
		return fail(error, "line %zu: no column names; " COPY_AGAIN, line->number);
	while ((name = text_next_word(&cursor))) {
		if (layout->nr_fields == SNAPSHOT_MAX_COLUMNS)
			return fail(error,
				    "line %zu: more than the limit of %d columns; " COPY_AGAIN,
				    line->number, SNAPSHOT_MAX_COLUMNS);
		names[layout->nr_fields++] = name;
	}

	for (; columns->name; columns++) {
		size_t i = 0;

		while (i < layout->nr_fields && strcmp(names[i], columns->name) != 0)
			i++;
		if (i == layout->nr_fields && columns->type == COLUMN_U64_OR_0)
			continue;
		if (i == layout->nr_fields)
			return fail(error, "line %zu: no column '%s'; " COPY_AGAIN, line->number,
				    columns->name);
		layout->fields[i] = columns;
	}
	return true;
}

static bool read_row(const struct layout *layout, const struct line *line, char *row,
		     GError **error)
{
	char *cursor = line->text;
	size_t nr_fields = 0;

	for (char *word; (word = text_next_word(&cursor)); nr_fields++) {
		const struct column *column;

		column = nr_fields < layout->nr_fields ? layout->fields[nr_fields] : NULL;
		if (!column)
			continue;
		if (column->type == COLUMN_TEXT)
			*(char **)(row + column->offset) = text_clean(word);
		else if (!text_to_u64(word, (u64 *)(row + column->offset)))
			return fail(error, "line %zu: %s is '%.40s', not a number; " COPY_AGAIN,
				    line->number, column->name, word);
	}
	if (nr_fields != layout->nr_fields)
		return fail(error, "line %zu: %zu fields under %zu column names; " COPY_AGAIN,
			    line->number, nr_fields, layout->nr_fields);
	return true;
}

bool snapshot_read(struct snapshot *snapshot, const char *section, const struct column *columns,
		   GArray *rows, GError **error)
{
	GArray *lines = g_hash_table_lookup(snapshot->sections, section);
	size_t row_size = g_array_get_element_size(rows);
	struct layout layout = {};

	if (!lines || !lines->len)
		return true;
	if (!read_layout(&layout, &g_array_index(lines, struct line, 0), columns, error))
		return false;

	for (guint i = 1; i < lines->len; i++) {
		char *row;

		g_array_set_size(rows, rows->len + 1);
		row = memset(rows->data + (rows->len - 1) * row_size, 0, row_size);
		if (!read_row(&layout, &g_array_index(lines, struct line, i), row, error))
			return false;
	}
	return true;
}
