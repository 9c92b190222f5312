/* SPDX-License-Identifier: GPL-2.0 */
/* libelf allocates whatever a file's headers ask for, so they are weighed first. */
#ifndef KSTALL_ELF_BOUNDS_H
#define KSTALL_ELF_BOUNDS_H

#include <gelf.h>
#include <sys/stat.h>

#include "util/base.h"

/* A longer one counts as none. */
#define BUILD_ID_MAX_BYTES 64

/* Like elf_begin(), but it sets @error for a file past the limits. That reads on from its name. */
Elf *elf_begin_bounded(int fd, const struct stat *info, GError **error);

/* The first section of that name, or NULL. */
Elf_Scn *elf_section_named(Elf *elf, const char *name);

#endif
