/* SPDX-License-Identifier: GPL-2.0 */
/* A stored user stack, as places in files. Process context. */
#ifndef KSTALL_USTACK_FRAMES_H
#define KSTALL_USTACK_FRAMES_H

#include "user.h"

struct kst_frames {
	const struct kst_user *user;
	const unsigned long *addresses; /* leaf first */
	const struct kst_spot *spots; /* NULL if the worker has not placed them */
	unsigned int count;
	bool whole;
};

struct kst_frame {
	u64 offset;
	u16 file;
};

struct kst_frames kst_all_frames(const struct kst_user *user, u32 id);
struct kst_frames kst_sound_frames(const struct kst_user *user, u32 id);
struct kst_frame kst_frame_at(const struct kst_frames *frames, unsigned int i);
u64 kst_user_text_hash(const struct kst_user *user, u32 id);
u64 kst_user_likeness(const struct kst_user *user, u32 id);

#endif
