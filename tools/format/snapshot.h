/* SPDX-License-Identifier: GPL-2.0 */
/* The framing and the tables of a snapshot, whatever they hold. See Documentation/snapshot.md. */
#ifndef KSTALL_FORMAT_SNAPSHOT_H
#define KSTALL_FORMAT_SNAPSHOT_H

#include "format/status.h"
#include "util/base.h"

#define SNAPSHOT_MAX_LINES 10000000
#define SNAPSHOT_MAX_LINE_KIB 256
#define SNAPSHOT_MAX_SECTIONS 1000
#define SNAPSHOT_MAX_COLUMNS 1000

struct snapshot {
	struct status *status;
	GHashTable *sections;
};

enum column_type {
	COLUMN_U64,
	COLUMN_U64_OR_0, /* older recordings lack it */
	COLUMN_TEXT, /* a clean char *, which points into the snapshot's text */
};

/* Where in a row's structure the column of this name goes. */
struct column {
	const char *name;
	enum column_type type;
	size_t offset;
};

/* Whether @text has a snapshot's first or last line. */
bool snapshot_detect(const char *text);

/* Cuts up @text, which must outlive the snapshot and the rows read from it. */
struct snapshot *snapshot_parse(char *text, GError **error);
void snapshot_free(struct snapshot *snapshot);

bool snapshot_has(const struct snapshot *snapshot, const char *section);

/*
 * Appends a zeroed element to @rows for each row of a section, and fills in @columns, which end
 * with an empty one. An absent section has no rows. A section can be read once.
 */
bool snapshot_read(struct snapshot *snapshot, const char *section, const struct column *columns,
		   GArray *rows, GError **error);

#endif
