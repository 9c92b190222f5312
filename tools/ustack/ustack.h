/* SPDX-License-Identifier: GPL-2.0 */
/* Follows mappings and unwinds copies of user stacks during a run. */
#ifndef KSTALL_USTACK_USTACK_H
#define KSTALL_USTACK_USTACK_H

#include <kstall/user.h>
#include <stddef.h>

#include "symbols/symbols.h"

/* spaces.c: what each process had mapped, and when. Times are the monotonic clock's. */
/* An executable mapping, as the kernel describes it. */
struct mapped {
	u64 start;
	u64 size;
	u64 offset;
	const char *path;
	const char *build_id; /* or NULL, */
	u64 inode; /* and then this identifies the file */
	bool is_shared; /* or in huge pages */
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

/* Whether to unwind all copies so far now, since their files or their spaces are about to go. */
bool spaces_will_forget(void);

/*
 * Closes files that would keep a file system busy, once nothing maps them, and keeps their symbols.
 * Returns whether it closed any.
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

/* Opens its files, as far as they can be, and the folder of its JIT map. @space may be NULL. */
void space_open(struct space *space);

/* The mappings that had been made by that time, and their @count. @space may be NULL. */
const struct mapping *space_mappings(const struct space *space, u64 time_ns, guint *count);
const struct mapping *mapping_find(const struct mapping *all, guint count, u64 time_ns,
				   u64 address);

/* Where @address was at that time. The binary is NULL unless it was code. */
struct spot space_locate(struct space *space, u64 time_ns, u64 address);

/* The same for a variable, which can only be in the file whose code lies next below it. */
struct spot space_locate_data(struct space *space, u64 address);

/* For a process that may have gone before /proc could say whose it is. @space may be NULL. */
void space_suggest_owner(struct space *space, uid_t owner);
uid_t spaces_owner(pid_t tgid);

/* The binary that the module knows by this path and build id, which may be NULL. */
struct binary *spaces_binary(const char *path, const char *build_id);

/* jit.c: the binary that stands for the generated code of @tgid. Its offsets are addresses. */
struct binary *jit_binary(pid_t tgid);

/* Gives such a binary the names in its process's perf-PID.map. Others are left alone. */
void jit_name(struct binary *binary);

/* Does so now for the processes in containers that have exited, whose files will soon be gone. */
void jit_read_exited(void);

/* sideband.c: follows every process's mappings, forks and execs through perf, and tells spaces.c. */

/* Where perf is not to be had, it says so and then follows nothing. */
void sideband_open(void);

/* Returns when records have come, or after @milliseconds. */
void sideband_wait(int milliseconds);
void sideband_drain(void);

/* Returns how many records were lost. */
u64 sideband_close(void);

/* trace.c: a user stack as spots in binaries. Each is stored once, so equal traces are one pointer. */
#define TRACE_MAX_DEPTH 1024

struct trace {
	guint depth; /* 0: not even the leaf was mapped */
	bool whole;
	struct spot spots[]; /* leaf first, each inside its instruction */
};

/* It lasts until the tool exits. */
const struct trace *trace_intern(const struct spot *spots, guint depth, bool whole);

/* DWARF's numbers. */
#define SP_REG (NATIVE_MACHINE == EM_AARCH64 ? 31 : 7)
#define FP_REG (NATIVE_MACHINE == EM_AARCH64 ? 29 : 6)
#define LINK_REG 30

/*
 * rules.c: keeps the plain rows of unwind tables that a worker has met. Most copies need no others,
 * whichever process they are from, and following those costs a small part of asking the worker.
 */
struct rule {
	struct binary *binary;
	u64 start, end; /* offsets in its file */
	int size; /* from the stack pointer, or the frame pointer, to the caller's stack pointer */
	/* From there to the return address and to the caller's frame pointer; 0 if in their registers. */
	int caller_at, fp_at;
	guint8 hangs_on_fp, is_root;
};

const struct rule *rule_at(struct spot spot);

/* False for a rule that is empty, that overlaps a known one, or that finds no room. */
bool rule_keep(const struct rule *rule);

/* The whole trace of @copy, or NULL if that takes other rules. */
const struct trace *rules_follow(const struct kst_copy *copy, const struct mapping *all,
				 guint count);

/* cfi.c: what the unwind tables say of an @address in the Dwfl. For workers. */
bool cfi_covers(u64 address);
bool cfi_has_no_caller(u64 address);

/* All zero unless its row is a plain one. */
struct rule cfi_rule(u64 address);

/* unwind.c: unwinds the module's copies of user stacks with libdwfl. For workers. */
/* What a process had mapped, oldest first. */
struct layout {
	u64 nr_mappings;
	struct mapping mappings[];
};

/*
 * @layout names only the binaries whose files the worker has, and a spot in other code has only its
 * address. *@suspect is kept pointing at the binary that is being parsed. New rules are kept, and also
 * added to @learned.
 */
const struct trace *unwind(const struct kst_copy *copy, const struct layout *layout,
			   struct binary **suspect, GArray *learned);

/* golang.c: what the function at @address in the Dwfl means for a stack. */
enum go_role {
	GO_NONE,
	GO_ROOT, /* it has no caller */
	GO_SWITCH, /* its callers are on the goroutine's stack, and its callees on another */
};

enum go_role go_role_at(u64 address);

/* unwinder.c: has a worker unwind the module's copies of user stacks. One thread makes all calls. */
/*
 * Secures what it takes to unwind @copies later, when their processes may have gone. Those whose
 * traces are known already lose their stacks. Returns the size that is left.
 */
size_t unwinder_prepare(char *copies, size_t size);

/*
 * Gives each of the prepared @copies to shares_add(), with an empty trace if the worker has failed.
 * The worker is never hurried. While it is waited for, @meanwhile may prepare other copies.
 */
void unwinder_run(char *copies, size_t size, void (*meanwhile)(void));

/* Ends the worker, and with it its hold on any file. The next copy starts another. */
void unwinder_stop(void);

/* shares.c: for each row of the module's tables, the traces that its copies unwound to, with their weights. */
/* As in struct kst_claim. */
struct site_key {
	u64 share;
	u64 detail; /* for a waker, 0 or the trace of the sleeper that it was seen with */
	struct kst_end own;
	struct kst_end other;
};

struct part {
	const struct trace *trace;
	double weight;
};

/* In the order of the copies. */
void shares_add(const struct kst_claim *claim, const struct trace *trace);

/* An array of struct part, or NULL if no copy came. */
const GArray *shares_of(struct site_key key);

/* catalog.c: gives traces their user_stack_id, and appends the three sections that spell them out. */
void catalog_begin(void);
u64 catalog_id(const struct trace *trace);
void catalog_finish(GString *out);

/* rewrite.c: adds to the module's snapshot what only the tool knows: late mappings, DWARF stacks and names. */
enum unwinder {
	UNWIND_AUTO,
	UNWIND_FP,
	UNWIND_DWARF,
	UNWIND_NONE,
};

struct unwinding {
	enum unwinder unwinder;
	u64 nr_lost_mappings;
};

/* Frees @snapshot, and returns the new one. */
char *rewrite_snapshot(char *snapshot, struct unwinding unwinding);

#endif
