/* SPDX-License-Identifier: GPL-2.0 */
/* A function's instructions, from binutils' objdump, with the weight that fell on each. */
#ifndef KSTALL_ANNOTATE_LISTING_H
#define KSTALL_ANNOTATE_LISTING_H

#include "elf/elf.h"

/* All text is clean. */
struct instruction {
	u64 address;
	char *text;
	char *location; /* "file:line", or NULL without debug information */
	char *source; /* the line there, or NULL if it was shown before or can't be read */
	u64 weight;
	u64 held_back; /* the part of the weight that only landed here */
};

struct listing {
	struct code_range range;
	GArray *instructions; /* by address; never empty */
	u64 weight;
};

/*
 * For a worker. Dies if objdump is missing or fails. With @locations, objdump opens the debug files
 * that the binary names, so that is only for the kernel's own.
 */
struct listing *listing_new(const struct elf_file *binary, struct code_range range, bool locations);

/* Carry a listing from the worker to the tool, without its sources. */
void listing_pack(const struct listing *listing, GString *reply);
struct listing *listing_unpack(const struct elf_file *binary, GString *reply);

void listing_free(struct listing *listing);

/* Charges the instruction that holds @address, which is one of the binary's own. */
void listing_add(struct listing *listing, u64 address, u64 weight, bool held_back);

#endif
