/* SPDX-License-Identifier: GPL-2.0 */
/* An ELF file of any architecture: a kernel, a module or a program. Failures are fatal. */
#ifndef KSTALL_ELF_ELF_H
#define KSTALL_ELF_ELF_H

#include <gelf.h>
#include <sys/stat.h>

#include "util/base.h"

struct elf_file {
	char *path; /* absolute */
	int fd;
	struct stat info;
	/* From elf_file_parse() on. */
	char *build_id; /* in hexadecimal, or NULL */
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
void elf_file_close(struct elf_file *binary);

/* The rest is for workers, which call this first. */
void elf_file_parse(struct elf_file *binary);

/* Dies if @build_id is not the binary's. */
void elf_file_require_build_id(const struct elf_file *binary, const char *build_id);

/* An array of struct code_range, since static functions can share a name. */
GArray *elf_file_find_functions(const struct elf_file *binary, const char *name);

/* The code that is @offset bytes into the file. */
struct code_range elf_file_range_at(const struct elf_file *binary, u64 offset, u64 size);

#endif
