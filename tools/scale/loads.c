// SPDX-License-Identifier: GPL-2.0
#include "scale/scale.h"

/* A space goes before a comma: "1 120,5" is a load of 1, and "1, 120" has no number "1,". */
#define SEPARATORS "\t; ,"

/* What headers call the two columns, and what they call a column that is no throughput. */
#define LOAD_NAMES                                                         \
	"^n$|load|size|thread|worker|user|client|job|proc|cpus|core|node|" \
	"concurren|connection"
#define RATE_NAMES "^x$|^x\\(|throughput|tput|rate$|/ ?s|per.?s|[otqr]ps"
#define TIME_NAMES "time|elapsed|latency|duration|^(s|ms|secs?|seconds)$"

enum {
	LOAD,
	RATE,
	NR_FIELDS
};

struct entry {
	const char *text;
	guint number;
};

struct layout {
	char separator;
	guint width;
	guint columns[NR_FIELDS];
};

struct row {
	guint line;
	const char *fields[NR_FIELDS];
};

enum name {
	LOAD_NAME,
	RATE_NAME,
	TIME_NAME,
};

static bool is_named(const char *cell, enum name name)
{
	static const char *const patterns[] = { LOAD_NAMES, RATE_NAMES, TIME_NAMES };
	static GRegex *regexes[ARRAY_SIZE(patterns)];

	if (!regexes[name])
		regexes[name] =
			g_regex_new(patterns[name], G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	return g_regex_match(regexes[name], cell, 0, NULL);
}

/* Leaves out empty rows, rules and Markdown's fences. */
static bool split_lines(char *text, GArray *lines, GError **error)
{
	struct entry line = {};

	if (strlen(text) > LOADS_MAX_MIB << 20)
		return fail(error, "it is larger than the limit of %d MiB; keep only two columns",
			    LOADS_MAX_MIB);
	while (text && *text) {
		line.text = text_next_line(&text);
		if (++line.number > LOADS_MAX_LINES)
			return fail(error, "it is longer than the limit of %d lines; %s",
				    LOADS_MAX_LINES, "average the runs of each load");
		if (strlen(line.text) > LOADS_MAX_LINE_BYTES)
			return fail(error, "line %u is longer than the limit of %d bytes; %s",
				    line.number, LOADS_MAX_LINE_BYTES, "keep only two columns");
		if (line.text[strspn(line.text, SEPARATORS "\"-=")] &&
		    !g_str_has_prefix(line.text, "```"))
			g_array_append_val(lines, line);
	}
	return true;
}

/* Whether @header names one column of each kind. */
static bool find_named_columns(const GPtrArray *header, guint *columns)
{
	guint found[NR_FIELDS] = {};

	for (guint i = 0; i < header->len; i++) {
		const char *name = cell_at(header, i);
		int field = is_named(name, RATE_NAME) ? RATE : LOAD;

		if (field == RATE || is_named(name, LOAD_NAME)) {
			columns[field] = i;
			found[field]++;
		}
	}
	return found[LOAD] == 1 && found[RATE] == 1;
}

/* How many numbers there are, if there is nothing else. @columns gets the first two. */
static guint find_numbers(const GPtrArray *cells, guint *columns)
{
	guint count = 0;

	for (guint i = 0; i < cells->len; i++) {
		if (!*cell_at(cells, i))
			continue;
		if (!cell_is_number(cell_at(cells, i)))
			return 0;
		if (count < NR_FIELDS)
			columns[count] = i;
		count++;
	}
	return count;
}

/* A first row with a slip in it must not be dropped as if it were a title. */
static bool is_spoiled_row(const GPtrArray *cells, const guint *columns)
{
	const char *load = cell_at(cells, columns[LOAD]);

	if (cell_is_number(load))
		return true;
	return !g_ascii_isalpha(*load) && cell_is_number(cell_at(cells, columns[RATE]));
}

/* Whether @line is a row, given the line above it. If so, it sets @layout, or @error. */
static bool starts_table(const struct entry *line, const struct entry *above, struct layout *layout,
			 GError **error)
{
	g_autoptr(GPtrArray) cells = cells_split(line->text, layout->separator);
	const char *names = above->text + strspn(above->text, "# ");
	g_autoptr(GPtrArray) header = cells_split(names, layout->separator);
	guint *columns = layout->columns, count;
	const char *rate_name;

	layout->width = MAX(cells->len, layout->separator == ' ' ? 0 : header->len);
	if (cells->len < NR_FIELDS || *line->text == '#')
		return false;
	if (header->len == layout->width && find_named_columns(header, columns) &&
	    cell_is_number(cell_at(cells, columns[LOAD])))
		return true;

	count = find_numbers(cells, columns);
	if (count < NR_FIELDS)
		return false;
	rate_name = cell_at(header, columns[RATE]);
	if (count > NR_FIELDS)
		fail(error, "line %u has %u numbers; %s", line->number, count,
		     "keep two columns, or head two of them 'load' and 'throughput'");
	else if (*above->text != '#' && header->len <= cells->len &&
		 is_spoiled_row(header, columns))
		fail(error, "line %u, '%.40s', is neither a row nor a header; correct or remove it",
		     above->number, above->text);
	else if (header->len == cells->len && is_named(rate_name, TIME_NAME) &&
		 !is_named(rate_name, RATE_NAME))
		fail(error, "the column '%.40s' is a time; give work per second", rate_name);
	return true;
}

/* Drops the lines above the first row. */
static bool find_table(GArray *lines, struct layout *layout, GError **error)
{
	const struct entry *line, *above = &(struct entry){ "", 0 };

	for_each_row(line, lines) {
		for (const char *separator = SEPARATORS; *separator; separator++) {
			layout->separator = *separator;
			if (!starts_table(line, above, layout, error))
				continue;
			g_array_remove_range(lines, 0, line - (struct entry *)lines->data);
			return !*error;
		}
		above = line;
	}
	return fail(error, "no line has a load and a throughput; write rows such as '4,1250.5'");
}

static bool split_rows(const GArray *lines, const struct layout *layout, GArray *rows,
		       GError **error)
{
	const struct entry *line;

	for_each_row(line, lines) {
		g_autoptr(GPtrArray) cells = cells_split(line->text, layout->separator);
		struct row row = { .line = line->number };

		if (*line->text == '#')
			continue;
		if (cells->len > layout->width)
			return fail(error,
				    "line %u, '%.40s', has more cells than the first row; %s",
				    line->number, line->text, "correct or remove it");
		for (int i = 0; i < NR_FIELDS; i++)
			row.fields[i] = intern(cell_at(cells, layout->columns[i]));
		g_array_append_val(rows, row);
	}
	return true;
}

/*
 * One number that allows only one mark settles it for the table. Failing that, "1,250" is in
 * doubt. So is "1.250" beside "950", unless commas are taken as the separator.
 */
static bool find_decimal_mark(const GArray *rows, char separator, char *mark, GError **error)
{
	const char *doubtful = NULL;
	bool has_hundreds = false;
	const struct row *row;
	guint line = 0;

	*mark = '.';
	for_each_row(row, rows) {
		for (int i = 0; i < NR_FIELDS; i++) {
			double point = cell_number(row->fields[i], '.');
			double comma = cell_number(row->fields[i], ',');

			if (!isnan(point) != !isnan(comma)) {
				*mark = isnan(point) ? ',' : '.';
				return true;
			}
			has_hundreds |= i == RATE && point == comma && point >= 100;
			if (!doubtful && islessgreater(point, comma)) {
				doubtful = row->fields[i];
				line = row->line;
			}
		}
	}
	if (doubtful && (strchr(doubtful, ',') || (has_hundreds && separator != ',')))
		return fail(error, "line %u: '%s' can have decimals or thousands; %s", line,
			    doubtful, "save the numbers without grouping, or with two decimals");
	return true;
}

static bool read_points(const GArray *rows, char mark, GArray *points, GError **error)
{
	const struct row *row;

	for_each_row(row, rows) {
		struct point point = { cell_number(row->fields[LOAD], mark),
				       cell_number(row->fields[RATE], mark) };

		if (!(point.n >= 1 && point.n <= MAX_LOAD))
			return fail(error, "line %u: '%.40s' is no load from 1 to %.0f; %s",
				    row->line, row->fields[LOAD], MAX_LOAD, "correct or remove it");
		if (!is_throughput(point.throughput))
			return fail(error, "line %u: '%.40s' is no throughput above 0; %s",
				    row->line, row->fields[RATE], "correct or remove it");
		g_array_append_val(points, point);
	}
	return true;
}

GArray *loads_parse(char *text, GError **error)
{
	GArray *lines = arena_array(sizeof(struct entry)), *rows = arena_array(sizeof(struct row));
	GArray *points = arena_array(sizeof(struct point));
	struct layout layout = {};
	char mark;

	if (split_lines(text, lines, error) && find_table(lines, &layout, error) &&
	    split_rows(lines, &layout, rows, error) &&
	    find_decimal_mark(rows, layout.separator, &mark, error) &&
	    read_points(rows, mark, points, error))
		return points;
	return NULL;
}
