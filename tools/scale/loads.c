// SPDX-License-Identifier: GPL-2.0
#include "scale/scale.h"

/* A space goes before a comma: "1 120,5" is a load of 1, and "1, 120" has no number "1,". */
#define SEPARATORS "|\t; ,"

/* What headers call the two columns, and what they call a column that is no throughput. */
#define LOAD_NAMES                                                         \
	"^n$|load|size|thread|worker|user|client|job|proc|cpus|core|node|" \
	"concurren|connection"
#define START "(?<![a-z])"
#define SECONDS "(n|u|\u00b5|m|milli|micro|nano)?s(ec(ond)?s?)?(?![a-z])"
#define RATE_NAMES                                                                               \
	"^(?!" SECONDS " ?(/|per))(x$|x\\(|.*(throughput|tput|rate$|(/|per).?" SECONDS "|" START \
	"(k|m|k?i|.?fl)?[otqr]ps))"
#define TIME_NAMES \
	"time|elapsed|latency|duration|" START "(wall|real|lat(?![a-z])|p\\d|" SECONDS ")"
#define FAULT_NAMES START "(err|fail|drop|miss|loss|lost|retr(y|ies|ans)|hit.?rat)|%"

/* Thousands are also grouped by apostrophes, and by spaces of three widths. */
#define WHOLE(group) "([1-9]\\d{0,2}([" group "' \u00a0\u202f\u2019]\\d{3})+|\\d+)"
#define NUMBER(digits) "^[-+]?(" digits ")([eE][-+]?\\d+)?$"

#define MAX_LINES 20000
#define MAX_LINE_BYTES 4096
#define MAX_MIB 4
#define MAX_LOAD 1e9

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
	const char *names[NR_FIELDS]; /* or NULL */
};

struct row {
	guint line;
	const char *fields[NR_FIELDS];
};

enum pattern {
	LOAD_NAME,
	RATE_NAME,
	TIME_NAME,
	FAULT_NAME,
	ERROR_CELL,
	POINT_NUMBER,
	COMMA_NUMBER,
};

static bool matches(const char *cell, enum pattern pattern)
{
	static const char *const texts[] = { LOAD_NAMES,
					     RATE_NAMES,
					     TIME_NAMES,
					     FAULT_NAMES,
					     "^#(N/A|[A-Z/0]+[!?])",
					     NUMBER(WHOLE(",") "(\\.\\d*)?|\\.\\d+"),
					     NUMBER(WHOLE(".") "(,\\d+)?") };
	static GRegex *regexes[ARRAY_SIZE(texts)];
	int flags = pattern < POINT_NUMBER ? G_REGEX_CASELESS | G_REGEX_RAW : 0;

	regexes[pattern] = regexes[pattern] ?: g_regex_new(texts[pattern], flags, 0, NULL);
	return g_regex_match(regexes[pattern], cell, 0, NULL);
}

/* Empty past the end of the line. */
static const char *cell_at(const GPtrArray *cells, guint column)
{
	return column < cells->len ? cells->pdata[column] : "";
}

/* Unquoted and trimmed, without empty ones at the end. A ' ' stands for any run of white space. */
static GPtrArray *cells_split(const char *line, char separator)
{
	GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
	const char *ends = separator == ' ' ? " \t" : (char[]){ separator, '\0' };

	while (*line) {
		GString *cell = g_string_new(NULL);
		bool quoted = false;

		for (; *line && (quoted || !strchr(ends, *line)); line++) {
			if (*line == '"')
				quoted = !quoted;
			else
				g_string_append_c(cell, *line);
		}
		g_ptr_array_add(cells, g_strstrip(g_string_free(cell, false)));
		line += separator == ' ' ? strspn(line, ends) : *line != '\0';
	}
	while (cells->len && !*cell_at(cells, cells->len - 1))
		g_ptr_array_set_size(cells, cells->len - 1);
	return cells;
}

/* NaN unless @cell is a number with that @decimal_mark. The other mark can group thousands. */
static double cell_number(const char *cell, char decimal_mark)
{
	char plain[64] = "", *end = plain;

	if (strlen(cell) >= sizeof(plain) || !g_utf8_validate(cell, -1, NULL) ||
	    !matches(cell, decimal_mark == ',' ? COMMA_NUMBER : POINT_NUMBER))
		return NAN;

	for (; *cell; cell++) {
		if (*cell == decimal_mark)
			*end++ = '.';
		else if (strchr("0123456789eE+-", *cell))
			*end++ = *cell;
	}
	return g_ascii_strtod(plain, NULL);
}

static bool cell_is_number(const char *cell)
{
	return !isnan(cell_number(cell, '.')) || !isnan(cell_number(cell, ','));
}

/* Leaves out empty rows, rules and Markdown's fences. */
static GArray *split_lines(char *text)
{
	GArray *lines = arena_array(sizeof(struct entry));
	struct entry line = {};

	if (strlen(text) > MAX_MIB << 20)
		refuse("it is larger than the limit of %d MiB; keep only two columns", MAX_MIB);
	while (text && *text) {
		line.text = text_next_line(&text);
		if (++line.number > MAX_LINES)
			refuse("it is longer than the limit of %d lines; %s", MAX_LINES,
			       "average the runs of each load");
		if (strlen(line.text) > MAX_LINE_BYTES)
			refuse("line %u is longer than the limit of %d bytes; %s", line.number,
			       MAX_LINE_BYTES, "keep only two columns");
		if (line.text[strspn(line.text, SEPARATORS "\"-=:+")] &&
		    !g_str_has_prefix(line.text, "```"))
			g_array_append_val(lines, line);
	}
	return lines;
}

/* A spreadsheet's errors, such as #DIV/0!, start like one. */
static bool is_comment(const struct entry *line)
{
	return *line->text == '#' && !matches(line->text, ERROR_CELL);
}

/* Whether @header names one column of each kind. */
static bool find_named_columns(const GPtrArray *header, guint *columns)
{
	guint found[NR_FIELDS] = {};

	for (guint i = 0; i < header->len; i++) {
		const char *name = cell_at(header, i);
		int field = matches(name, RATE_NAME) ? RATE : LOAD;

		if ((field == RATE || matches(name, LOAD_NAME)) && !matches(name, FAULT_NAME)) {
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

/* A load that ends in a separator shows that the line has been split in the wrong places. */
static bool has_a_number(const GPtrArray *cells, const guint *columns)
{
	const char *load = cell_at(cells, columns[LOAD]);

	return cell_is_number(load) || (!(*load && strchr(SEPARATORS, load[strlen(load) - 1])) &&
					cell_is_number(cell_at(cells, columns[RATE])));
}

static bool take_columns(const GPtrArray *header, struct layout *layout)
{
	const char *rate = intern(cell_at(header, layout->columns[RATE]));

	if (matches(rate, TIME_NAME) && !matches(rate, RATE_NAME))
		refuse("the column '%.40s' is a time; give work per second", rate);
	if (matches(rate, FAULT_NAME))
		refuse("the column '%.40s' is no throughput; give work per second", rate);
	layout->names[LOAD] = intern(cell_at(header, layout->columns[LOAD]));
	layout->names[RATE] = rate;
	return true;
}

/* Whether @line is a row, given the line above it. If so, it sets @layout. */
static bool starts_table(const struct entry *line, const struct entry *above, struct layout *layout)
{
	g_autoptr(GPtrArray) cells = cells_split(line->text, layout->separator);
	const char *names = above->text + strspn(above->text, "# ");
	g_autoptr(GPtrArray) header = cells_split(names, layout->separator);
	guint *columns = layout->columns, count;

	layout->width = MAX(cells->len, layout->separator == ' ' ? 0 : header->len);
	if (cells->len < NR_FIELDS || is_comment(line))
		return false;
	if (header->len == layout->width && find_named_columns(header, columns) &&
	    has_a_number(cells, columns))
		return take_columns(header, layout);

	count = find_numbers(cells, columns);
	if (count < NR_FIELDS)
		return false;
	if (count > NR_FIELDS)
		refuse("line %u has %u numbers; %s", line->number, count,
		       "keep two columns, or head two of them 'load' and 'throughput'");
	if (!is_comment(above) && header->len <= cells->len && is_spoiled_row(header, columns))
		refuse("line %u, '%.40s', is neither a row nor a header; correct or remove it",
		       above->number, above->text);
	return header->len != cells->len || take_columns(header, layout);
}

/* Drops the lines above the first row. */
static struct layout find_table(GArray *lines)
{
	struct layout layout = {};
	const struct entry *above = &(struct entry){ "", 0 };

	for_each_row(const struct entry, line, lines) {
		for (const char *separator = SEPARATORS; *separator; separator++) {
			layout.separator = *separator;
			if (!starts_table(line, above, &layout))
				continue;
			g_array_remove_range(lines, 0, line - (struct entry *)lines->data);
			return layout;
		}
		above = line;
	}
	refuse("no line has a load and a throughput; write rows such as '4,1250.5'");
}

static GArray *split_rows(const GArray *lines, const struct layout *layout)
{
	GArray *rows = arena_array(sizeof(struct row));

	for_each_row(const struct entry, line, lines) {
		g_autoptr(GPtrArray) cells = cells_split(line->text, layout->separator);
		struct row row = { .line = line->number };

		if (is_comment(line))
			continue;
		if (cells->len > layout->width)
			refuse("line %u, '%.40s', has more cells than the first row; %s",
			       line->number, line->text, "correct or remove it");
		for (int i = 0; i < NR_FIELDS; i++)
			row.fields[i] = intern(cell_at(cells, layout->columns[i]));
		g_array_append_val(rows, row);
	}
	return rows;
}

/*
 * One number that allows only one mark settles it for the table. Failing that, "1,250" is in
 * doubt. So is "1.250" beside "950", unless commas are taken as the separator.
 */
static char find_decimal_mark(const GArray *rows, char separator)
{
	const char *doubtful = NULL;
	bool has_hundreds = false;
	guint line = 0;

	for_each_row(const struct row, row, rows) {
		for (int i = 0; i < NR_FIELDS; i++) {
			double point = cell_number(row->fields[i], '.');
			double comma = cell_number(row->fields[i], ',');

			if (!isnan(point) != !isnan(comma))
				return isnan(point) ? ',' : '.';
			has_hundreds |= i == RATE && point == comma && point >= 100;
			if (!doubtful && islessgreater(point, comma)) {
				doubtful = row->fields[i];
				line = row->line;
			}
		}
	}
	if (doubtful && (strchr(doubtful, ',') || (has_hundreds && separator != ',')))
		refuse("line %u: '%s' can have decimals or thousands; %s", line, doubtful,
		       "save the numbers without grouping, or with two decimals");
	return '.';
}

GArray *loads_parse(char *text)
{
	GArray *lines = split_lines(text), *points = arena_array(sizeof(struct point));
	struct layout layout = find_table(lines);
	const GArray *rows = split_rows(lines, &layout);
	char mark = find_decimal_mark(rows, layout.separator);

	for_each_row(const struct row, row, rows) {
		struct point point = { cell_number(row->fields[LOAD], mark),
				       cell_number(row->fields[RATE], mark) };

		if (!(point.n >= 1 && point.n <= MAX_LOAD))
			refuse("line %u: '%.40s' is no load from 1 to %.0f; %s", row->line,
			       row->fields[LOAD], MAX_LOAD, "correct or remove it");
		if (!is_throughput(point.throughput))
			refuse("line %u: '%.40s' is no throughput above 0; %s", row->line,
			       row->fields[RATE], "correct or remove it");
		g_array_append_val(points, point);
	}
	if (layout.names[LOAD])
		note("the load is '%.40s', and the throughput '%.40s'", layout.names[LOAD],
		     layout.names[RATE]);
	return points;
}
