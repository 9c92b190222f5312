/* SPDX-License-Identifier: GPL-2.0 */
/* Files of user code, their names and their debug information. */
#ifndef KSTALL_SYMBOLS_SYMBOLS_H
#define KSTALL_SYMBOLS_SYMBOLS_H

#include <elfutils/libdwfl.h>

#include "elf/elf.h"

/*
 * binary.c: a file of user code, as libdwfl sees it. One Dwfl holds every file once, each at a made-up
 * address of its own, so memory follows the number of files and not of processes. The tool only
 * opens the files; whatever parses one runs in a worker.
 */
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
	GArray *go_landmarks; /* see ustack/golang.c */
};

/* One address of a program. Without a binary, the offset is the address. */
struct spot {
	struct binary *binary;
	u64 offset;
};

/* Files and their debug files are looked for below this. Set it first, if at all. */
extern const char *sysroot;

/* Binaries last until the tool exits. A new one has no file yet. */
struct binary *binary_new(const char *path, const char *build_id);

/*
 * Takes the file at @where, below @root or "", if it has the build id or else @inode (0: any). If it
 * @is_sure to be the right one, the build id is not compared until the file is used.
 */
bool binary_try(struct binary *binary, const char *root, const char *where, u64 inode,
		bool is_sure);

static inline bool binary_is_readable(const struct binary *binary)
{
	return (binary->fd >= 0 || binary->elf) && !binary->failed;
}

/* Says that its frames will lack names. */
void binary_give_up(struct binary *binary, const char *why);

/* Tries the binary's path below the sysroot. */
bool binary_find(struct binary *binary);

/* The tool's own, which is that of every 64-bit process. */
struct binary *binary_vdso(void);

/* The rest is for workers. */

Dwfl *binaries_dwfl(void);

/* In hexadecimal, to be freed, or NULL. */
char *build_id_of(Elf *elf);

/* NULL if there is no file, or it is the wrong one, or it has been written to since it was opened. */
Dwfl_Module *binary_module(struct binary *binary);

/* The address in the Dwfl of that @offset into the file, or 0. */
u64 binary_address(struct binary *binary, u64 offset);

/* The way back; the binary is NULL for an address that is not one of these. */
struct spot binary_spot(u64 address);

/*
 * debuginfo.c: finds a binary's debug files. libdwfl would open whatever path the binary names, and map it. So
 * the files are chosen and opened here, and libdwfl only checks their build id or checksum. For workers.
 */
/* For Dwfl_Callbacks, whose debuginfo_path must be "". */
int debuginfo_find(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
		   const char *file_name, const char *link, GElf_Word crc, char **found_name);

/*
 * Where .eh_frame has a gap, libdwfl unpacks a whole debug file in search of .debug_frame, and
 * stacks pile up meanwhile. So a worker that unwinds gets only local files that have that section.
 */
extern bool debuginfo_for_unwinding;

/* Whether the binary's DWARF is all at hand. Nothing but its unwind tables may be read if not. */
bool debuginfo_has_dwarf(struct binary *binary);

/* scopes.c. For workers, once the binary has DWARF. This one makes @address the file's own. */
Dwarf_Die *scopes_unit(struct binary *binary, u64 *address);
/* A line for each function that is inlined at @address, outermost first. */
void scopes_list_inlined(struct binary *binary, u64 address, GString *names);

/* symbols.c: names for user code. An address outside every symbol has none: a neighbour's would mislead. */
/* Of a name, mangled or not. */
#define NAME_MAX_BYTES 4096

struct symbol {
	u64 start; /* an offset into the file */
	u64 size;
	const char *name; /* mangled */
	int rank; /* among aliases, the lowest is shown */
};

/* Has a worker read the binary's symbols and build id, once. False if there are none to be had. */
bool symbols_read(struct binary *binary);

/* The same for a @job that calls symbols_reply(). It is given @data, and may read @fd. */
bool symbols_read_by(struct binary *binary, int fd, job_fn *job, void *data);
void symbols_reply(GString *reply, const char *build_id, GArray *symbols);

/* In an offset: that which data would have, were the file mapped in one piece from its code on. */
#define DATA_OFFSET BIT_ULL(62)

/* The function or the variable around @spot, or NULL. */
const struct symbol *symbol_at(struct spot spot);

/* Appends ";" and the name of each function that is inlined at @spot, outermost first. */
void symbols_inlined_at(struct spot spot, GString *text);

/* demangle.c: @name as a frame shows it: demangled, clean and without ';'. To be freed. */
char *symbol_display(const char *name);

/* jitmap.c: the names that a runtime gives its generated code, in /tmp/perf-PID.map. */
/*
 * Makes the map's symbols the binary's, whose offsets are then addresses. It must belong to @owner
 * or to root. For @root, see foreign_open().
 */
void jitmap_read(struct binary *binary, const char *root, const char *path, uid_t owner);

#endif
