/* SPDX-License-Identifier: GPL-2.0 */
/* Follows every process's mappings, forks and execs through perf, and tells spaces.h. */
#ifndef KSTALL_USTACK_SIDEBAND_H
#define KSTALL_USTACK_SIDEBAND_H

#include "util/base.h"

struct sideband;

/* Where perf is not to be had, it says so and then follows nothing. */
struct sideband *sideband_open(void);

/* Returns when records have come, or after @milliseconds. */
void sideband_wait(struct sideband *sideband, int milliseconds);
void sideband_drain(struct sideband *sideband);

/* Returns how many records were lost. */
u64 sideband_close(struct sideband *sideband);

#endif
