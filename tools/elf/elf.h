/* SPDX-License-Identifier: GPL-2.0 */
/* Reading ELF files of any architecture. */
#ifndef KSTALL_ELF_ELF_H
#define KSTALL_ELF_ELF_H

#include <gelf.h>

#include "util/util.h"

/* bounds.c: libelf allocates whatever a file's headers ask for, so they are weighed first. */
/* A longer one counts as none. */
#define BUILD_ID_MAX_BYTES 64

/* Like elf_begin(), but it sets @error for a file past the limits. That reads on from its name. */
Elf *elf_begin_bounded(int fd, const struct stat *info, GError **error);

/* The first section of that name, or NULL. */
Elf_Scn *elf_section_named(Elf *elf, const char *name);

/* elf.c: an ELF file of any architecture: a kernel, a module or a program. Failures are fatal. */
struct elf_file {
	const char *path; /* absolute */
	int fd;
	struct stat info;
	/* From elf_file_parse() on. */
	GElf_Ehdr header;
	Elf *elf;
};

/* Addresses are the file's own: in a module, offsets into the section. */
struct code_range {
	const char *section;
	u64 address;
	u64 size;
};

/* @path is below @root, unless that is "". */
struct elf_file *elf_file_open(const char *root, const char *path);

/* The rest is for workers, which call this first. */
void elf_file_parse(struct elf_file *binary);

/* An array of struct code_range, since static functions can share a name. */
GArray *elf_file_find_functions(const struct elf_file *binary, const char *name);

/* The code that is @offset bytes into the file. */
struct code_range elf_file_range_at(const struct elf_file *binary, u64 offset, u64 size);

#endif
