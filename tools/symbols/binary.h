/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file of user code, as libdwfl sees it. One Dwfl holds every file once, each at a made-up
 * address of its own, so memory follows the number of files and not of processes. The tool only
 * opens the files; whatever parses one runs in a worker.
 */
#ifndef KSTALL_SYMBOLS_BINARY_H
#define KSTALL_SYMBOLS_BINARY_H

#include <elfutils/libdwfl.h>
#include <sys/stat.h>

#include "util/base.h"

#define VDSO_NAME "[vdso]"

struct binary {
	char *path; /* as the process saw it */
	char *build_id; /* in hexadecimal, or NULL */
	int fd; /* -1 without a file */
	struct stat opened;
	guint nr_closes;
	bool failed; /* a worker has come to grief over it, and none is to try again */
	bool has_bad_tables; /* the same, but only for unwinding */
	GArray *symbols; /* see symbols.c */
	GString *names; /* likewise, as are the next two */
	struct worker *inliner;
	bool has_no_inlined;

	/* The rest is only set in a worker, or for the vDSO. */
	bool dwarf_sought, has_dwarf; /* see debuginfo.c */
	Elf *elf;
	GArray *segments;
	Dwfl_Module *module;
	u64 bias;
};

/* One address of a program. Without a binary, the offset is the address. */
struct spot {
	struct binary *binary;
	u64 offset;
};

/* Files and their debug files are looked for below @directory. Call it first, if at all. */
void binaries_set_sysroot(const char *directory);
const char *binaries_sysroot(void);

/* Binaries last until the tool exits. A new one has no file yet. */
struct binary *binary_new(const char *path, const char *build_id);

/*
 * Takes the file at @where, below @root or "", if it has the build id or else @inode (0: any). If it
 * @is_sure to be the right one, the build id is not compared until the file is used.
 */
bool binary_try(struct binary *binary, const char *root, const char *where, u64 inode,
		bool is_sure);
void binary_close_file(struct binary *binary);

static inline bool binary_is_readable(const struct binary *binary)
{
	return (binary->fd >= 0 || binary->elf) && !binary->failed;
}

/* Says that its frames will lack @what, and why. Frees @error. */
void binary_give_up(struct binary *binary, const char *what, GError *error);

/* Tries the binary's path below the sysroot. */
bool binary_find(struct binary *binary);

/* The tool's own, which is that of every 64-bit process. */
struct binary *binary_vdso(void);

/* The rest is for workers. */

Dwfl *binaries_dwfl(void);

/* NULL if there is no file, or it is the wrong one, or it has been written to since it was opened. */
Dwfl_Module *binary_module(struct binary *binary);

/* The address in the Dwfl of that @offset into the file, or 0. */
u64 binary_address(struct binary *binary, u64 offset);

/* The way back; the binary is NULL for an address that is not one of these. */
struct spot binary_spot(u64 address);

#endif
