/* SPDX-License-Identifier: GPL-2.0 */
/* Follows as much of the block I/O as the causes need, while KST_REASONS is active. */
#ifndef KSTALL_CAUSES_BIOS_H
#define KSTALL_CAUSES_BIOS_H

#include "clues.h"

struct bio;
struct cgroup_subsys_state;

/* Whether any bio has had to be followed to its end. */
extern bool kst_bios_followed;
/* The function that holds a bio back could not be probed. Walker. */
extern bool kst_io_limit_hidden;

/* Probes. */
void kst_bio_held(const struct bio *bio, const struct cgroup_subsys_state *limit);
void kst_bio_queued(const struct bio *bio);
void kst_bio_done(const struct bio *bio);

/* The I/O of the io_uring or AIO context that @task waits on, or NULL. Probes, or under RCU. */
const struct kst_io *kst_io_awaited(struct task_struct *task);

/* Walker. */
int kst_bios_start(void);
void kst_bios_stop(void);

#endif
