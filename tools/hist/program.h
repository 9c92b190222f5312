/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the places in a program that take probes. */
#ifndef KSTALL_HIST_PROGRAM_H
#define KSTALL_HIST_PROGRAM_H

#include "elf/elf.h"

/* instruction.c: decodes this machine's code, as far as it takes to find where a function is left. */
/* The decoder may read this many bytes, wherever the code ends. */
#define INSTRUCTION_MAX_BYTES 32

enum flow {
	FLOW_ON,
	FLOW_RETURN,
	FLOW_CALL,
	FLOW_JUMP,
	FLOW_BLIND, /* a jump through a pointer, or a return that takes no probe */
};

struct instruction {
	int length; /* 0 if it is not known */
	enum flow flow;
	gint64 distance; /* from its first byte to where a call or a jump goes */
	bool takes_no_probe;
};

struct instruction instruction_decode(const guint8 *code);

/* program.c: finds the places in a program or library where a uprobe can go. */
struct location {
	u64 address;
	u64 offset; /* into the file */
	u64 semaphore; /* the offset of a USDT probe's, or 0 */
	u64 in_caller; /* 1 if it follows a call of the function */
};

#define MAX_LOCATIONS 64

/* These return an array of struct location, which may be empty. They stop at one above MAX_LOCATIONS. */

/* A @name that ends in '*' is a prefix. */
GArray *binary_functions(const struct elf_file *binary, const char *name);

/* @name is NAME or PROVIDER:NAME. */
GArray *binary_markers(const struct elf_file *binary, const char *name);

#define MAX_RETURNS 512

/*
 * Where the functions at @entries return: their return instructions and those of what they jump
 * to, and if they may jump out of sight, the places after their calls. It stops at one above
 * MAX_RETURNS.
 */
GArray *binary_returns(const struct elf_file *binary, const GArray *entries);

#endif
