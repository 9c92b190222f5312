/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs a parser of foreign files in a child process: without privileges, with only the descriptors
 * that it is given, and under a bound on time and memory. The child is a fork, so a job sees the
 * tool's memory as it was then, and changes nothing but its reply, which must not be trusted.
 * A job may note() and die(), and may be run again from its start.
 */
#ifndef KSTALL_UTIL_WORKER_H
#define KSTALL_UTIL_WORKER_H

#include <sys/stat.h>

#include "util/base.h"

typedef void job_fn(void *data, const GString *request, GString *reply);

/* Runs @job once, with @fd open. On failure, @error reads on from the file's name and a colon. */
GString *worker_run(int fd, job_fn *job, void *data, GError **error);

/* The same, but the tool dies with the job, or says what became of it over the file @name. */
GString *worker_run_or_die(const char *name, int fd, job_fn *job, void *data);

/* One that keeps its state between requests, for each of which it has @seconds of CPU time. */
struct worker *worker_new(job_fn *job, void *data, int seconds);
void worker_free(struct worker *worker);

/* Starts the process if need be. It dies with the calling thread. */
GString *worker_ask(struct worker *worker, const void *request, size_t size, GError **error);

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
