/* SPDX-License-Identifier: GPL-2.0 */
/* Opens a file whose name, or whose directory, belongs to someone who may mean harm. */
#ifndef KSTALL_UTIL_FOREIGN_H
#define KSTALL_UTIL_FOREIGN_H

#include <sys/stat.h>

#include "util/base.h"

/*
 * Opens @path for reading if it is a regular file with data of its own; a FIFO or a device is never
 * opened. Unless @root is "", @path and its symlinks resolve as if that were "/". @flags is 0 or
 * O_NOFOLLOW. Returns -1 and sets errno on failure.
 */
int foreign_open(const char *root, const char *path, int flags, struct stat *info);

/* Why it has just failed. */
const char *foreign_error(void);

/* Whether only root and the user who runs the tool can have chosen the file's content. */
bool foreign_is_trusted(const struct stat *info);

/* Whether it starts like an ELF file other than a core dump. */
bool foreign_is_elf(int fd);

/* A file in memory with the first @size bytes of @fd, or -1. */
int foreign_copy(int fd, off_t size);

#endif
