/* SPDX-License-Identifier: GPL-2.0 */
/* What each process had mapped, and when. Times are the monotonic clock's. */
#ifndef KSTALL_USTACK_SPACES_H
#define KSTALL_USTACK_SPACES_H

#include "symbols/binary.h"

/* An executable mapping, as the kernel describes it. */
struct mapped {
	u64 start;
	u64 size;
	u64 offset;
	const char *path;
	const char *build_id; /* or NULL, */
	u64 inode; /* and then this identifies the file */
};

struct mapping {
	u64 start;
	u64 size;
	u64 offset;
	u64 time_ns;
	struct binary *binary; /* NULL for code that is in no file */
	guint tries; /* to open the file through it */
};

struct space;

/* Reads the mappings of running processes that are not known yet, as of the time 0. */
void spaces_scan_all(void);

/*
 * The files that a followed process maps are opened at once; other files, when they are needed.
 * Every process is followed until this names one, and reads its mappings. So are its later children.
 */
void spaces_follow(pid_t tgid);

/*
 * Closes files that would keep a file system busy, once nothing maps them, and keeps their symbols.
 * Call it whenever all copies so far have been unwound. Returns whether it closed any.
 */
bool spaces_close_unused(void);

/* In the order of their times. */
void spaces_note_mapping(pid_t tgid, u64 time_ns, const struct mapped *mapped);
void spaces_note_fork(pid_t tgid, pid_t parent, u64 time_ns);
void spaces_note_exec(pid_t tgid, u64 time_ns);

/* How many mappings were left out for being past a limit. */
u64 spaces_nr_lost(void);

/* NULL if the process is not known. */
struct space *space_of(pid_t tgid, u64 time_ns);

/* Differs between spaces, and changes with each new mapping. 0 for NULL. */
u64 space_version(const struct space *space);

/* An array of struct mapping, oldest first. Their files are opened, as far as they can be. */
const GArray *space_mappings(struct space *space);
const struct mapping *mapping_find(const struct mapping *all, guint count, u64 time_ns,
				   u64 address);

/* Where @address was at that time. The binary is NULL unless it was code. */
struct spot space_locate(struct space *space, u64 time_ns, u64 address);

/* The binary that stands for the code of @tgid that is in no file. Offsets are addresses. */
struct binary *spaces_jit(pid_t tgid);

/* For a process that may have gone before /proc could say whose it is. @space may be NULL. */
void space_suggest_owner(struct space *space, uid_t owner);

/* Gives such a binary the names in its process's perf-PID.map. Others are left alone. */
void spaces_name_jit(struct binary *binary);

/* The binary that the module knows by this path and build id, which may be NULL. */
struct binary *spaces_binary(const char *path, const char *build_id);

#endif
