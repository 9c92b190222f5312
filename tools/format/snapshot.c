// SPDX-License-Identifier: GPL-2.0
#include <kstall/snapshot.h>

#include "format/snapshot.h"

#define BEGIN KST_SNAPSHOT_BEGIN " "
#define END KST_SNAPSHOT_END " "

#define MAX_LINES 10000000
#define MAX_LINE_KIB 256
#define MAX_COPIES 1000

/* One of the snapshots in a console's log. */
struct copy {
	char *text;
	guint line; /* of the file */
	guint nr_messages, first_message; /* that the kernel printed into it */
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

static guint count_lines(const char *text, const char *end)
{
	guint count = 0;

	for (; text < end; text++)
		count += *text == '\n';
	return count;
}

const struct section *snapshot_section(const struct snapshot *snapshot, const char *name)
{
	for_each_entry(const struct section, section, snapshot->sections)
		if (!strcmp(section->name, name))
			return section;
	return NULL;
}

static void add_line(struct snapshot *snapshot, struct line line)
{
	GPtrArray *sections = snapshot->sections;
	struct section *section = sections->len ? sections->pdata[sections->len - 1] : NULL;

	if (line.length > MAX_LINE_KIB << 10)
		refuse("line %u is longer than the limit of %d KiB; " COPY_AGAIN, line.number,
		       MAX_LINE_KIB);
	if (!is_heading(line.text, line.length)) {
		if (section)
			g_array_append_val(section->lines, line);
		return;
	}
	line.text[line.length - 1] = '\0';
	if (snapshot_section(snapshot, ++line.text))
		refuse("line %u: a second [%.40s]; " COPY_AGAIN, line.number, line.text);
	if (sections->len == SNAPSHOT_MAX_SECTIONS)
		refuse("more than the limit of %d sections; " COPY_AGAIN, SNAPSHOT_MAX_SECTIONS);
	section = arena_new(struct section, 1);
	*section = (struct section){ line.text, arena_array(sizeof(line)) };
	g_ptr_array_add(sections, section);
}

/* Returns what is wrong with its frame or its checksums, or NULL. */
static const char *check_frame(const char *text)
{
	const char *start = text, *fault;
	u64 nr_lines = 0, expected;

	for (;; nr_lines++) {
		text += strcspn(text, "\r\n");
		text += strspn(text, "\r\n \t");
		if (!*text)
			return "the snapshot is cut off before its '" END "N' line; " COPY_AGAIN;
		if (g_str_has_prefix(text, END))
			break;
		if (nr_lines == MAX_LINES)
			refuse("more than the limit of %d lines; record fewer threads", MAX_LINES);
	}
	expected = g_ascii_strtoull(text + strlen(END), NULL, 10);
	fault = checksums_find_fault(start);
	if (fault || nr_lines == expected)
		return fault;
	return text_of("the snapshot has %llu lines, but its last line says %llu; %s", nr_lines,
		       expected, COPY_AGAIN ", after 'dmesg -n 1' on a console");
}

static const char *mend(struct copy *copy)
{
	const char *version = copy->text + strlen(BEGIN);

	if (g_ascii_strtoull(version, NULL, 10) > KST_SNAPSHOT_VERSION)
		refuse("its format is version %.*s, newer than %d; update kstall",
		       (int)MIN(strspn(version, "0123456789"), 20), version, KST_SNAPSHOT_VERSION);
	console_drop_stamps(copy->text);
	/* A thread's name can look like the start of a message. */
	if (!check_frame(copy->text))
		return NULL;
	copy->nr_messages = console_drop_messages(copy->text, &copy->first_message);
	return check_frame(copy->text);
}

/* A row can end like a first line, if a thread or a file has that name. */
static bool leads_to_status(const char *begin)
{
	const char *next = begin + strcspn(begin, "\r\n");

	next += strspn(next, "\r\n");
	return g_strstr_len(next, (gssize)strcspn(next, "\r\n"), "[status]");
}

static GArray *find_copies(char *text)
{
	GArray *copies = arena_array(sizeof(struct copy));
	guint line = 1;

	for (char *begin = text; (begin = (char *)find_begin(begin)); text = begin++) {
		line += count_lines(text, begin);
		if (copies->len && !leads_to_status(begin))
			continue;
		if (copies->len == MAX_COPIES)
			refuse("more than the limit of %d snapshots; keep one", MAX_COPIES);
		if (copies->len)
			begin[-1] = '\0';
		add_row(copies, struct copy, begin, line);
	}
	if (!copies->len)
		refuse("no '" BEGIN "N' line; %s",
		       "give a whole file from 'kstall record' or 'cat snapshot'");
	return copies;
}

#define remark(list, ...) g_ptr_array_add(list, (char *)text_of(__VA_ARGS__))

static struct copy choose_copy(char *text, GPtrArray *remarks)
{
	GArray *copies = find_copies(text);
	struct copy *all = (void *)copies->data, *last = &all[copies->len - 1], *copy = last;
	const char *fault = mend(last);

	for (bool is_whole = !fault; !is_whole; is_whole = !mend(--copy))
		if (copy == all)
			refuse("%s", fault);
	if (copies->len > 1)
		remark(remarks, "it has %u snapshots; this is the last %sone, from line %u",
		       copies->len, fault ? "whole " : "", copy->line);
	if (fault)
		remark(remarks, "from line %u, %s", last->line, fault);
	if (copy->nr_messages)
		remark(remarks, "skipped %u kernel message(s), the first on line %u",
		       copy->nr_messages, copy->line + copy->first_message);
	return *copy;
}

static void split_sections(struct snapshot *snapshot, struct copy copy)
{
	struct line line = { .number = copy.line };

	text_next_line(&copy.text);
	while ((line.text = text_next_line(&copy.text)) && !g_str_has_prefix(line.text, END)) {
		line.number++;
		line.length = strlen(line.text);
		if (line.length)
			add_line(snapshot, line);
	}
}

void snapshot_parse(struct snapshot *snapshot, char *text)
{
	GString *status = arena_string("");
	const struct section *section;

	snapshot->sections = arena_list();
	snapshot->remarks = arena_list();
	split_sections(snapshot, choose_copy(text, snapshot->remarks));
	section = snapshot_section(snapshot, "status");
	if (!section)
		refuse("the snapshot has no [status]; " COPY_AGAIN);
	for_each_row(const struct line, line, section->lines) {
		if (line_nr == SNAPSHOT_MAX_COLUMNS)
			refuse("[status] has more than the limit of %u keys; " COPY_AGAIN, line_nr);
		if (!strchr(line->text, ':'))
			refuse("line %u: not 'key: value'; " COPY_AGAIN, line->number);
		say(status, "%s\n", line->text);
	}
	snapshot->status = arena_keep(status_parse(status->str), g_free);
}

guint line_split(const struct line *line, char **fields)
{
	guint count = 0;

	for (char *at = line->text; at < line->text + line->length; *at++ = '\0') {
		size_t length = strcspn(at, " \t");

		if (length && count++ < SNAPSHOT_MAX_COLUMNS)
			fields[count - 1] = at;
		at += length;
	}
	return count;
}

char *snapshot_frame(GString *sections)
{
	checksums_append(sections);
	say(sections, END "%u\n", count_lines(sections->str, sections->str + sections->len));
	g_string_prepend(sections, BEGIN G_STRINGIFY(KST_SNAPSHOT_VERSION) "\n");
	return g_string_free(sections, false);
}
