/* SPDX-License-Identifier: GPL-2.0 */
/* A recording in the formats of other viewers. See Documentation/commands.md. */
#ifndef KSTALL_EXPORT_EXPORT_H
#define KSTALL_EXPORT_EXPORT_H

#include "render/views.h"

/* protobuf.c: each of these adds a field to the message in @out. */
void put_number(GString *out, guint field, u64 value);
void put_fixed(GString *out, guint field, u64 value);
void put_text(GString *out, guint field, const char *text);

/* What the next statement puts goes into a message of its own. */
#define in_message(out, field)                                                           \
	for (size_t G_PASTE(start, __LINE__) = (out)->len + 1; G_PASTE(start, __LINE__); \
	     close_message(out, field, G_PASTE(start, __LINE__) - 1),                    \
				   G_PASTE(start, __LINE__) = 0)
void close_message(GString *out, guint field, size_t start);

/* Equal texts get one number, from 1. Sets @is_new for the first. */
u64 number_of(GHashTable *numbers, const char *text, bool *is_new);

void perfetto_write(FILE *stream, const struct recording *recording);
void pprof_write(FILE *stream, const struct recording *recording);

#endif
