/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel module: whether it is usable, its settings and its tables. */
#ifndef KSTALL_CAPTURE_MODULE_H
#define KSTALL_CAPTURE_MODULE_H

#include "format/status.h"
#include "util/base.h"

#define MODULE_NAME "kstall"
#define MISMATCH_FIX "install both from one release, then run 'rmmod kstall'"

enum installation {
	MODULE_ABSENT,
	MODULE_INSTALLED,
	MODULE_OUT_OF_REACH, /* this build can't look for it */
};

/* A static build has its own of these two. The second dies unless it succeeds. */
enum installation loader_find(void);
void loader_load(void);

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

/* The text of a table, to be freed. */
char *module_read(const char *table);

/*
 * Fills @buffer with whole struct kst_copy, and returns their size, without waiting. The first call
 * only asks the module to make them. It needs the lease.
 */
size_t module_read_copies(void *buffer, size_t size);

struct status *module_status(void);

#endif
