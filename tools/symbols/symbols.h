/* SPDX-License-Identifier: GPL-2.0 */
/* Names for user code. An address outside every symbol has none: a neighbour's would mislead. */
#ifndef KSTALL_SYMBOLS_SYMBOLS_H
#define KSTALL_SYMBOLS_SYMBOLS_H

#include "symbols/binary.h"
#include "util/worker.h"

/* Of a name, mangled or not. */
#define NAME_MAX_BYTES 4096

struct symbol {
	u64 start; /* an offset into the file */
	u64 size;
	const char *name; /* mangled */
	int rank; /* among aliases, the lowest is shown */
};

/* Has a worker read the binary's symbols and build id, once. False if there are none to be had. */
bool symbols_read(struct binary *binary);

/* The same for a @job that calls symbols_reply(). It is given @data, and may read @fd. */
bool symbols_read_by(struct binary *binary, int fd, job_fn *job, void *data);
void symbols_reply(GString *reply, const char *build_id, GArray *symbols);

/* Gives the function around @spot, if there is one. */
bool symbol_at(struct spot spot, struct symbol *symbol);

/* Appends ";" and the name of each function that is inlined at @spot, outermost first. */
void symbols_inlined_at(struct spot spot, GString *text);

/* @name as a frame shows it: demangled, clean and without ';'. To be freed. */
char *symbol_display(const char *name);

#endif
