/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the places in a program or library where a uprobe can go. */
#ifndef KSTALL_CAPTURE_BINARY_H
#define KSTALL_CAPTURE_BINARY_H

#include "util/base.h"

/* Offsets into the file. */
struct site {
	u64 offset;
	u64 semaphore; /* of a USDT probe that has one, or 0 */
};

struct binary;

/* Dies unless @path is an ELF file for this machine. */
struct binary *binary_open(const char *path);
void binary_close(struct binary *binary);

#define MAX_SITES 64

/* These return an array of struct site, which may be empty. They stop at one above MAX_SITES. */

/* A @name that ends in '*' is a prefix. */
GArray *binary_functions(const struct binary *binary, const char *name);

/* @name is NAME or PROVIDER:NAME. */
GArray *binary_markers(const struct binary *binary, const char *name);

bool binary_is_go(const struct binary *binary);

#endif
