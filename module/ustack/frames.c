// SPDX-License-Identifier: GPL-2.0
#include "frames.h"
#include "kstack/walk.h"

struct kst_frames kst_all_frames(const struct kst_user *user, u32 id)
{
	const struct kst_stack *stack = &user->depot.stacks[id];
	const unsigned long *words = user->depot.frames + stack->first;
	/* Pairs with the release in place_stack(). */
	u32 marks = smp_load_acquire(&stack->marks);
	bool cut = words[stack->depth - 1] == KST_FRAME_CUT;

	return (struct kst_frames){ user, words + 1, marks ? user->spots + stack->first + 1 : NULL,
				    stack->depth - 1 - cut, marks & KST_MARK_ROOTED };
}

struct kst_frame kst_frame_at(const struct kst_frames *frames, unsigned int i)
{
	u16 file = frames->spots ? frames->spots[i].file : KST_FILE_UNMAPPED;

	if (file == KST_FILE_UNMAPPED || file == KST_FILE_JIT)
		return (struct kst_frame){ frames->addresses[i], file };
	return (struct kst_frame){ frames->spots[i].offset, file };
}

/* An address that is in no code is no caller, and nor is what follows it. */
struct kst_frames kst_sound_frames(const struct kst_user *user, u32 id)
{
	struct kst_frames frames = kst_all_frames(user, id);
	unsigned int count = 0;

	while (count < frames.count && kst_frame_at(&frames, count).file != KST_FILE_UNMAPPED)
		count++;
	frames.whole &= count == frames.count;
	frames.count = count;
	return frames;
}

/* Equal for stacks that read the same. */
u64 kst_user_text_hash(const struct kst_user *user, u32 id)
{
	struct kst_frames frames;
	u64 hash;

	if (id < KST_FIRST_STACK)
		return id;
	frames = kst_sound_frames(user, id);
	hash = kst_hash_add(KST_FIRST_STACK, frames.whole);
	for (unsigned int i = 0; i < frames.count; i++) {
		struct kst_frame frame = kst_frame_at(&frames, i);

		hash = kst_hash_add(kst_hash_add(hash, frame.file), frame.offset);
	}
	return hash;
}

/* The same for a stack that means the same in any process, and 0 for any other id. */
u64 kst_user_likeness(const struct kst_user *user, u32 id)
{
	struct kst_frames frames;

	if (!kst_depot_stack(&user->depot, id))
		return 0;
	frames = kst_sound_frames(user, id);
	for (unsigned int i = 0; i < frames.count; i++)
		if (frames.spots[i].file == KST_FILE_JIT)
			return 0;
	return frames.count ? kst_user_text_hash(user, id) : 0;
}
