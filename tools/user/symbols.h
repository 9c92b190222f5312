/* SPDX-License-Identifier: GPL-2.0 */
/* Names for user code. An address outside every symbol has none: a neighbour's would mislead. */
#ifndef KSTALL_USER_SYMBOLS_H
#define KSTALL_USER_SYMBOLS_H

#include "user/binary.h"

struct symbol {
	u64 start;
	u64 size;
	const char *name; /* mangled */
	int rank; /* among aliases, the lowest is shown */
};

/* Gives the function around @spot, if there is one. Its start is then an offset too. */
bool symbol_at(struct spot spot, struct symbol *symbol);

/* Appends the mangled names of the functions that are inlined at @spot, outermost first. */
void symbols_inlined_at(struct spot spot, GPtrArray *names);

/* Puts a binary's symbols in the order that symbol_at() needs. */
void symbols_sort(GArray *symbols);

/* @name as a frame shows it: demangled, clean and without ';'. To be freed. */
char *symbol_display(const char *name);

#endif
