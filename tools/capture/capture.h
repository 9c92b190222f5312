/* SPDX-License-Identifier: GPL-2.0 */
/* The module's session, and the target of a run. */
#ifndef KSTALL_CAPTURE_CAPTURE_H
#define KSTALL_CAPTURE_CAPTURE_H

#include <poll.h>
#include <sys/resource.h>
#include <sys/types.h>

#include "cli/command.h"
#include "format/snapshot.h"

/* module.c: the kernel module: whether it is usable, its settings and its tables. */
#define CGROUP_ROOT "/sys/fs/cgroup"
#define MODULE_NAME "kstall"
#define MODULE_DIR "/sys/module/" MODULE_NAME
#define MISMATCH_FIX "install both from one release, then run 'rmmod kstall'"

/* A static build has its own of these two. The second returns 0 or an errno. */
bool loader_finds(void);
int loader_load(void);

bool module_is_loaded(void);

/* Whether anyone has a window or an event of the module's. It needs no root. */
bool module_is_in_use(void);

void require_root(void);

/* Dies unless we are root and the module of our own release is loaded, or can be. */
void module_require(void);

/* For what can do without the module. If false, it has told the user how to get @missed. */
bool module_is_usable(const char *missed);

/*
 * Writes a setting, or dies with the module's reason, followed by @fix where the value is at fault.
 * The setting is ours from then on. The module puts it back at module_release() or when the tool
 * ends, however it ends. Only module_release() lets the next run replace the results of our window.
 */
void module_set(const char *setting, const char *value, const char *fix);
bool module_is_leased(void);
void module_release(void);

/* Likewise, for a request of a process that has the file "listener" open. It leases nothing. */
void module_ask(const char *request, const char *fix);

/* The text of a table, and the status. Both are to be freed. */
char *module_read(const char *table);
int module_open(const char *table);
struct status *module_status(void);

/*
 * Fills @buffer with whole struct kst_copy, and returns their size, without waiting. The first call
 * only asks the module to make them. It needs the lease.
 */
size_t module_read_copies(void *buffer, size_t size);

/*
 * target.c: what a run watches, and for how long. A run goes:
 *
 *	target_prepare(), set up tracing, target_start(), target_wait(), stop tracing, target_finish()
 */
struct run {
	const struct target *target;
	pid_t child; /* 0 if there is none, or no longer */
	int gate; /* a pipe on which the child waits */
	int errors; /* and one on which it reports a failed exec */
	int status;
	struct rusage usage; /* of the command and the children that it waited for */
	gint64 deadline_us;
	struct pollfd input; /* ends target_wait() early, if it has events */
};

static inline bool target_is_everything(const struct target *target)
{
	return !target->pids && !target->cgroup && !target->command;
}

/*
 * Holds back, for good, the signals that end a run, and forks the command, which waits. Call it
 * before opening anything that must close when the tool dies. With @keep_stdout_clean, the command's
 * standard output goes to stderr.
 */
void target_prepare(struct run *run, const struct target *target, bool keep_stdout_clean);

/* The pids of -p, joined by commas, and the directory of --cgroup. */
const char *target_pid_list(const struct target *target);
const char *target_cgroup_path(const struct target *target);

/* The set of the present threads of the command or of -p. Dies if a process does not exist. */
GHashTable *target_threads(const struct run *run, bool with_children);

/* Leases the module's "pids" and "cgroup" settings and points them at the target. */
void target_select(const struct run *run);

/* Or else becomes a listener, whose descriptor it returns. @causes may be NULL, and @over_ns 0. */
int target_listen(const struct run *run, u64 over_ns, const char *causes, bool wants_totals);

/* Starts the clock and the command. */
void target_start(struct run *run);

/* Returns false when the run ends, or true after @seconds (0: no limit) if it goes on. */
bool target_wait(struct run *run, double seconds);

/* Ends a command that outlived the run, and returns our exit status. */
int target_finish(struct run *run);

/* family.c: finds out when the processes of -p and all their later children, orphans included, have ended. */
/* Call it once tracing is set up. SIGCHLD announces the end. */
void family_watch(const GArray *pids);

bool family_has_ended(void);

#endif
