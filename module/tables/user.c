// SPDX-License-Identifier: GPL-2.0
/* User stacks: as frames of the folded tables, and as sections of the snapshot. */
#include <linux/string_helpers.h>

#include "view.h"

struct frames {
	const struct kst_user *user;
	const unsigned long *addresses; /* leaf first */
	const struct kst_spot *spots; /* NULL if the worker has not placed them */
	unsigned int count;
	bool whole;
};

struct frame {
	u64 offset;
	u16 file;
};

static const char *const stand_ins[KST_FIRST_FILE] = {
	[KST_FILE_UNMAPPED] = "[unmapped]",
	[KST_FILE_JIT] = "[jit]",
	[KST_FILE_VDSO] = "[vdso]",
};

static struct frames all_frames(const struct kst_user *user, u32 id)
{
	const struct kst_stack *stack = &user->depot.stacks[id];
	const unsigned long *words = user->depot.frames + stack->first;
	/* Pairs with the release in place_stack(). */
	u32 marks = smp_load_acquire(&stack->marks);
	bool cut = words[stack->depth - 1] == KST_FRAME_CUT;

	return (struct frames){ user, words + 1, marks ? user->spots + stack->first + 1 : NULL,
				stack->depth - 1 - cut, marks & KST_MARK_ROOTED };
}

static struct frame frame_at(const struct frames *frames, unsigned int i)
{
	u16 file = frames->spots ? frames->spots[i].file : KST_FILE_UNMAPPED;

	if (file == KST_FILE_UNMAPPED || file == KST_FILE_JIT)
		return (struct frame){ frames->addresses[i], file };
	return (struct frame){ frames->spots[i].offset, file };
}

/* An address that is in no code is no caller, and nor is what follows it. */
static struct frames sound_frames(const struct kst_user *user, u32 id)
{
	struct frames frames = all_frames(user, id);
	unsigned int count = 0;

	while (count < frames.count && frame_at(&frames, count).file != KST_FILE_UNMAPPED)
		count++;
	frames.whole &= count == frames.count;
	frames.count = count;
	return frames;
}

/* Equal for stacks that read the same. */
u64 kst_user_text_hash(const struct kst_view *view, u32 id)
{
	struct frames frames;
	u64 hash;

	if (id < KST_FIRST_STACK)
		return id;
	frames = sound_frames(view->user, id);
	hash = kst_hash_add(KST_FIRST_STACK, frames.whole);
	for (unsigned int i = 0; i < frames.count; i++) {
		struct frame frame = frame_at(&frames, i);

		hash = kst_hash_add(kst_hash_add(hash, frame.file), frame.offset);
	}
	return hash;
}

/* The part of a user-mode sample's @ip that its stack's text needs. */
u64 kst_user_leaf(const struct kst_view *view, u32 id, u64 ip)
{
	return id >= KST_FIRST_STACK && sound_frames(view->user, id).count ? ip & KST_LEAF_MASK : 0;
}

static void show_frame(struct seq_file *out, const struct frames *frames, unsigned int i, u64 leaf)
{
	struct frame frame;

	if (i == frames->count) {
		seq_printf(out, ";%s", i ? "[truncated]" : stand_ins[KST_FILE_UNMAPPED]);
		return;
	}
	frame = frame_at(frames, i);
	seq_printf(out, ";%s+0x%llx",
		   frame.file < KST_FIRST_FILE ? stand_ins[frame.file] :
						 frames->user->files[frame.file]->name,
		   frame.offset | (i ? 0 : leaf));
}

/* Each frame after a ';'. */
void kst_show_user(struct seq_file *out, const struct kst_view *view, u32 id, u64 leaf,
		   enum kst_order order)
{
	struct frames frames;
	unsigned int count;

	if (id == KST_USER_LOST)
		seq_puts(out, ";[lost]");
	if (id < KST_FIRST_STACK)
		return;
	frames = sound_frames(view->user, id);
	count = frames.count + !frames.whole;
	for (unsigned int i = 0; i < count; i++)
		show_frame(out, &frames, order == KST_LEAF_FIRST ? i : count - 1 - i, leaf);
}

static int list_stacks(struct kst_view *view, struct kst_list *lines)
{
	return view->user ? kst_list_stack_ids(lines, &view->user->depot, KST_FIRST_STACK) :
			    -ENODATA;
}

static void show_stack(struct seq_file *out, struct kst_view *view, const void *item)
{
	u32 id = *(const u64 *)item;
	const struct kst_stack *stack = &view->user->depot.stacks[id];
	struct frames frames = all_frames(view->user, id);

	seq_printf(out, "%u %d %lu %d ", id, kst_space_tgid(view->user->depot.frames[stack->first]),
		   stack->caller, frames.whole);
	for (unsigned int i = frames.count; i--;) {
		struct frame frame = frame_at(&frames, i);

		/* The worker of an open window may have found a file since they were listed. */
		if (frame.file >= view->nr_user_files)
			frame = (struct frame){ frames.addresses[i], KST_FILE_UNMAPPED };
		seq_printf(out, "%u+0x%llx%s", frame.file, frame.offset, i ? ";" : "");
	}
}

const struct kst_section kst_user_stacks_section = {
	.name = "user_stacks",
	.needs = KST_VIEW_ROWS,
	.columns = "user_stack_id tgid seen_ns whole frames",
	.list = list_stacks,
	.show = show_stack,
};

static int list_files(struct kst_view *view, struct kst_list *lines)
{
	if (!view->user)
		return -ENODATA;
	/* Pairs with the release in kst_file_id(). */
	view->nr_user_files = smp_load_acquire(&view->user->nr_files);
	if (kst_list_init(lines, sizeof(u64), view->nr_user_files))
		return -ENOMEM;
	for (u32 id = 0; id < view->nr_user_files; id++)
		*(u64 *)kst_list_add(lines) = id;
	return 0;
}

static void show_file(struct seq_file *out, struct kst_view *view, const void *item)
{
	u32 id = *(const u64 *)item;
	const struct kst_file *file = view->user->files[id];

	if (id < KST_FIRST_FILE) {
		seq_printf(out, "%u - %s", id, stand_ins[id]);
		return;
	}
	seq_printf(out, "%u %s ", id, file->build_id);
	seq_escape_str(out, file->path, ESCAPE_OCTAL | ESCAPE_NAP | ESCAPE_APPEND, " ;\\");
}

const struct kst_section kst_user_files_section = {
	.name = "user_files",
	.needs = KST_VIEW_ROWS,
	.columns = "file_id build_id path",
	.list = list_files,
	.show = show_file,
};
