/* SPDX-License-Identifier: GPL-2.0 */
/* Changes the selection, and brings every thread up to date with it. Under kst_mutex. */
#ifndef KSTALL_CONTROL_FILTER_H
#define KSTALL_CONTROL_FILTER_H

#include "threads/selection.h"

/* The caller keeps the argument alive until it has set another, or NULL. */
void kst_filter_set_pids(const struct kst_pids *pids);
void kst_filter_set_cgroup(struct cgroup *cgroup);
void kst_filter_apply(bool pids_changed);

#endif
