/* SPDX-License-Identifier: GPL-2.0 */
/* The framing of a snapshot, whatever it holds, and the status. See Documentation/formats.md. */
#ifndef KSTALL_FORMAT_SNAPSHOT_H
#define KSTALL_FORMAT_SNAPSHOT_H

#include "util/util.h"

#define SNAPSHOT_MAX_COLUMNS 1000
#define SNAPSHOT_MAX_SECTIONS 1000
#define COPY_AGAIN "copy the snapshot again"

/* The "key: value" lines of the module's status table, up to an empty entry. */
struct status {
	const char *key;
	const char *value;
};

/* To be freed with g_free(). It keeps no pointer into @text. */
struct status *status_parse(const char *text);

/* NULL if the key is absent or has no value. */
const char *status_get(const struct status *status, const char *key);

/* 0 unless the key holds a number. */
u64 status_get_u64(const struct status *status, const char *key);

struct line {
	char *text;
	guint length;
	guint number;
};

struct section {
	const char *name;
	GArray *lines; /* in a table, the first has the column names */
};

struct snapshot {
	GPtrArray *sections; /* in their order */
	const struct status *status;
	GPtrArray *remarks; /* on what was left out of the text, for the user */
};

static inline bool is_heading(const char *line, size_t length)
{
	return *line == '[' && line[length - 1] == ']' && !memchr(line, ' ', length);
}

/* Whether @text has a snapshot's first or last line. */
bool snapshot_detect(const char *text);

/*
 * console.c. Both edit a text that starts with a snapshot's first line. The second returns how many
 * kernel messages it has dropped, and how many lines lay above the first of them.
 */
void console_drop_stamps(char *snapshot);
guint console_drop_messages(char *snapshot, guint *first_line);

/* checksums.c. What is wrong with a section of the snapshot @text, or NULL. */
const char *checksums_find_fault(const char *text);
void checksums_append(GString *sections);

/* Takes the last whole snapshot in @text. It cuts that up, which must outlive the snapshot. */
void snapshot_parse(struct snapshot *snapshot, char *text);

/* NULL if it is absent. */
const struct section *snapshot_section(const struct snapshot *snapshot, const char *name);

/* Counts the fields of @line, and gives up to SNAPSHOT_MAX_COLUMNS of them. It can be done again. */
guint line_split(const struct line *line, char **fields);

/* Puts a first line, checksums and a last line around @sections, which it frees. */
char *snapshot_frame(GString *sections);

#endif
