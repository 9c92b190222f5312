/* SPDX-License-Identifier: GPL-2.0 */
/* An ELF file of any architecture: a kernel, a module or a program. */
#ifndef KSTALL_ELF_ELF_H
#define KSTALL_ELF_ELF_H

#include <gelf.h>

#include "util/worker.h"

#ifdef __aarch64__
#define NATIVE_MACHINE EM_AARCH64
#else
#define NATIVE_MACHINE EM_X86_64
#endif

/* A longer one counts as none. */
#define BUILD_ID_MAX_BYTES 64

struct elf_file {
	const char *path; /* absolute */
	int fd;
	struct stat info;
	/* From elf_file_parse() on. */
	GElf_Ehdr header;
	Elf *elf;
};

/* A function, or a part of one. Addresses are the file's own: in a module, offsets into the section. */
struct extent {
	u64 start, size;
	const char *name; /* or NULL */
	size_t section;
	bool followed; /* for the caller */
};

/* @path is below @root, unless that is "". It dies with @fix if there is no such file. */
struct elf_file *elf_file_open(const char *root, const char *path, const char *fix);

/* The rest is for workers. This dies of a file past the limits, and is false for one that is no ELF. */
bool elf_file_parse(struct elf_file *file);

/* Like elf_begin(), but it fails with EFBIG for a file past the limits. */
Elf *elf_begin_bounded(int fd, const struct stat *info);

/* The first section of that name, or NULL. */
Elf_Scn *elf_section_named(Elf *elf, const char *name);

/* The name and @header of the section with that @index; NULL unless it holds code. */
const char *elf_code_section(Elf *elf, size_t index, GElf_Shdr *header);

/* Returns @extents, with one more for each symbol. */
GArray *elf_add_symbols(Elf *elf, GArray *extents, bool only_functions);

#endif
