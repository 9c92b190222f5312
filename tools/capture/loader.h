/* SPDX-License-Identifier: GPL-2.0 */
/* Finds and loads the installed module. A static build has static/loader.c in its place. */
#ifndef KSTALL_CAPTURE_LOADER_H
#define KSTALL_CAPTURE_LOADER_H

enum installation {
	MODULE_ABSENT,
	MODULE_INSTALLED,
	MODULE_OUT_OF_REACH, /* this build can't look for it */
};

enum installation loader_find(void);

/* Dies unless it succeeds. */
void loader_load(void);

#endif
