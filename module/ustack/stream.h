/* SPDX-License-Identifier: GPL-2.0 */
/* The ring that carries copies of user stacks to the tool, through the session file. */
#ifndef KSTALL_USTACK_STREAM_H
#define KSTALL_USTACK_STREAM_H

#include <linux/fs.h>

#include "core/thread.h"

struct kst_ring;

/* While the tool takes copies of user stacks, or NULL. */
extern struct kst_stream *kst_stream;

/* ring.c */
struct kst_ring *kst_ring_new(void);
struct kst_copy *kst_ring_reserve(struct kst_ring *ring, size_t nr_words);
void kst_ring_commit(struct kst_ring *ring, struct kst_copy *copy, size_t nr_reserved);
bool kst_ring_is_crowded(const struct kst_ring *ring);
ssize_t kst_ring_read(struct kst_ring *ring, char __user *buffer, size_t size);

/* copies.c */
struct kst_ring *kst_stream_open(void);
void kst_stream_close(void);
void kst_stream_sleepers(void);
void kst_stream_wait(const struct kst_thread *thread, struct task_struct *task,
		     enum kst_bucket bucket, u64 ns, bool runs);
void kst_stream_waker(const struct kst_thread *woken);
void kst_stream_sample(struct pt_regs *interrupted, u64 place, unsigned int event, u64 weight);

static inline bool kst_streaming(void)
{
	return unlikely(READ_ONCE(kst_stream));
}

#endif
