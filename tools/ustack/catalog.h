/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers traces and their files, and writes them as a snapshot's sections. */
#ifndef KSTALL_USTACK_CATALOG_H
#define KSTALL_USTACK_CATALOG_H

#include "ustack/trace.h"

struct catalog;

struct catalog *catalog_new(void);

/* The user_stack_id of @trace. */
u64 catalog_id(struct catalog *catalog, const struct trace *trace);

/* Appends user_files, user_stacks and user_symbols to @out, and frees @catalog. */
void catalog_finish(struct catalog *catalog, GString *out);

#endif
