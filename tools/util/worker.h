/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs a parser of foreign files in a child process: without privileges, with only the descriptors
 * that it is given, and under a bound on time and memory. The child is a fork, so a job sees the
 * tool's memory as it was then, and changes nothing but its reply, which must not be trusted.
 * A job may note() and die(), and may be run again from its start.
 */
#ifndef KSTALL_UTIL_WORKER_H
#define KSTALL_UTIL_WORKER_H

#include "util/util.h"

/*
 * foreign.c. Opens @path, whose name or directory may belong to someone who means harm, if it is a
 * regular file with data of its own. Unless @root is "", @path and its symlinks resolve as if that
 * were "/". @flags is 0 or O_NOFOLLOW. On failure it returns -1, and foreign_error() says why.
 */
int foreign_open(const char *root, const char *path, int flags, struct stat *info);
const char *foreign_error(void);

/* The same, but only an O_PATH descriptor, for a file of any kind. */
int foreign_locate(const char *root, const char *path, int flags);

/* Whether only root and the user who runs the tool can have chosen the file's content. */
bool foreign_is_trusted(const struct stat *info);

/* Whether it starts like an ELF file other than a core dump. */
bool foreign_is_elf(int fd);

/* A file in memory with the first @size bytes of @fd, or -1. */
int foreign_copy(int fd, off_t size);

/* worker.c */
typedef void job_fn(void *data, const GString *request, GString *reply);

/* Why this thread's last job gave NULL for a reply. It reads on from a file's name and a colon. */
extern __thread char worker_failure[128];

/* Runs @job once, with @fd open. */
GString *worker_run(int fd, job_fn *job, void *data);

/* The same, but the tool dies with the job, or says what became of it over the file @name. */
GString *worker_run_or_die(const char *name, int fd, job_fn *job, void *data);

/* One that keeps its state between requests, for each of which it has @seconds of CPU time. */
struct worker *worker_new(job_fn *job, void *data, int seconds);
void worker_free(struct worker *worker);

/* Starts the process if need be. It dies with the calling thread. */
GString *worker_ask(struct worker *worker, const void *request, size_t size);

/* Has worker_ask() call @chore every 20 ms or sooner, for as long as it waits. */
void worker_meanwhile(struct worker *worker, void (*chore)(void));

/* A descriptor can only be inherited, so a new one makes the worker start afresh. */
void worker_share(struct worker *worker, int fd);

/* The rest is for jobs. */

/* Like foreign_open(). The tool opens an ELF file that the job may not. */
int worker_open(const char *root, const char *path, struct stat *info);

/* Takes @fd, and returns one with the same content that can be opened again through /proc. */
int worker_reopenable(int fd);

/* Allows only @bytes more than it has now, or for 0 all that a worker may have. */
void worker_limit_memory(u64 bytes);

#endif
