/* SPDX-License-Identifier: GPL-2.0 */
/* Finds out when the processes of -p and all their later children, orphans included, have ended. */
#ifndef KSTALL_CAPTURE_FAMILY_H
#define KSTALL_CAPTURE_FAMILY_H

#include "util/base.h"

/* Call it once tracing is set up. SIGCHLD announces the end. */
void family_watch(const GArray *pids);

bool family_has_ended(void);

#endif
