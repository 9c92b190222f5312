/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of kstall annotate. */
#ifndef KSTALL_ANNOTATE_ANNOTATE_H
#define KSTALL_ANNOTATE_ANNOTATE_H

#include "elf/elf.h"

/* listing.c: a function's instructions, from binutils' objdump, with the weight that fell on each. */
struct code_range {
	const char *section;
	u64 address, size;
};

/* All text is clean. */
struct instruction {
	u64 address;
	const char *text;
	const char *location; /* "file:line", or NULL without debug information */
	const char *source; /* the line there, or NULL if it was shown before or can't be read */
	u64 weight;
	u64 held_back; /* the part of the weight that only landed here */
};

struct listing {
	struct code_range range;
	GArray *instructions; /* by address; never empty */
	u64 weight, nr_samples;
};

/*
 * For a worker. Dies if objdump is missing or fails. With @locations, objdump opens the debug files
 * that the binary names, so that is only for the kernel's own.
 */
struct listing *listing_new(const struct elf_file *binary, struct code_range range, bool locations);

/* Carry a listing from the worker to the tool, without its sources. */
void listing_pack(const struct listing *listing, GString *reply);
struct listing *listing_unpack(const struct elf_file *binary, GString *reply);

/* The first @length bytes of @text, clean and trimmed. */
const char *clean_line(const char *text, size_t length);

/* Charges the instruction that holds @address, which is one of the binary's own. */
void listing_add(struct listing *listing, u64 address, u64 weight, bool held_back);

/* lines.c: the source lines of a program. objdump would print those of any file that the program names. */
/* Fills in the locations of code that starts @offset bytes into @program. For a worker. */
void lines_locate(struct listing *listing, const struct elf_file *program,
		  const char *recorded_path, u64 offset);

/* Fills in the sources, where the location changes. */
void lines_add_sources(struct listing *listing, const struct elf_file *program);

/* view.c. Its text is clean. */
void listing_print(const struct listing *listing, const char *symbol, const char *path,
		   const char *event);
void listing_print_json(const struct listing *listing, const char *symbol, const char *path,
			const char *event);

#endif
