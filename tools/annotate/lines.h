/* SPDX-License-Identifier: GPL-2.0 */
/* The source lines of a program. objdump would print those of any file that the program names. */
#ifndef KSTALL_ANNOTATE_LINES_H
#define KSTALL_ANNOTATE_LINES_H

#include "annotate/listing.h"

/* Fills in the locations of code that starts @offset bytes into @program. For a worker. */
void lines_locate(struct listing *listing, const struct elf_file *program,
		  const char *recorded_path, u64 offset);

/* Fills in the sources, where the location changes. */
void lines_add_sources(struct listing *listing, const struct elf_file *program);

#endif
