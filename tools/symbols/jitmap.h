/* SPDX-License-Identifier: GPL-2.0 */
/* The names that a runtime gives its generated code, in /tmp/perf-PID.map. */
#ifndef KSTALL_SYMBOLS_JITMAP_H
#define KSTALL_SYMBOLS_JITMAP_H

#include "symbols/binary.h"

/*
 * Makes the map's symbols the binary's, whose offsets are then addresses. It must belong to @owner
 * or to root. For @root, see foreign_open().
 */
void jitmap_read(struct binary *binary, const char *root, const char *path, uid_t owner);

#endif
