/* SPDX-License-Identifier: GPL-2.0 */
/* The "key: value" lines of the module's status table, live or from a snapshot. */
#ifndef KSTALL_FORMAT_STATUS_H
#define KSTALL_FORMAT_STATUS_H

#include "util/base.h"

struct status_entry {
	char *key;
	char *value;
};

struct status {
	struct status_entry *entries;
	size_t nr_entries;
	size_t capacity;
};

/* Cuts up @text, but keeps no pointer into it. */
struct status *status_parse(char *text);

struct status *status_new(void);
void status_free(struct status *status);

/* Returns false if @line is not "key: value". */
bool status_add_line(struct status *status, const char *line);

/* NULL if the key is absent or has no value. */
const char *status_get(const struct status *status, const char *key);

/* 0 unless the key holds a number. */
u64 status_get_u64(const struct status *status, const char *key);

#endif
