// SPDX-License-Identifier: GPL-2.0
/* User stacks: as frames of the folded tables, and as sections of the snapshot. */
#include <linux/string_helpers.h>

#include "ustack/frames.h"
#include "view.h"

static const char *const stand_ins[KST_FIRST_FILE] = {
	[KST_FILE_UNMAPPED] = "[unmapped]",
	[KST_FILE_JIT] = "[jit]",
	[KST_FILE_VDSO] = "[vdso]",
};

/* The part of a user-mode sample's @ip that its stack's text needs. */
u64 kst_user_leaf(const struct kst_view *view, u32 id, u64 ip)
{
	return id >= KST_FIRST_STACK && kst_sound_frames(view->user, id).count ?
		       ip & KST_LEAF_MASK :
		       0;
}

static void show_frame(struct seq_file *out, const struct kst_frames *frames, unsigned int i,
		       u64 leaf)
{
	struct kst_frame frame;

	if (i == frames->count) {
		seq_printf(out, ";%s", i ? "[truncated]" : stand_ins[KST_FILE_UNMAPPED]);
		return;
	}
	frame = kst_frame_at(frames, i);
	seq_printf(out, ";%s+0x%llx",
		   frame.file < KST_FIRST_FILE ? stand_ins[frame.file] :
						 frames->user->files[frame.file]->name,
		   frame.offset | (i ? 0 : leaf));
}

/* Each frame after a ';'. */
void kst_show_user(struct seq_file *out, const struct kst_view *view, u32 id, u64 leaf,
		   enum kst_order order)
{
	struct kst_frames frames;
	unsigned int count;

	if (id == KST_USER_LOST)
		seq_puts(out, ";[lost]");
	if (id < KST_FIRST_STACK)
		return;
	frames = kst_sound_frames(view->user, id);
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
	struct kst_frames frames = kst_all_frames(view->user, id);

	seq_printf(out, "%u %d %lu %d ", id, kst_space_tgid(view->user->depot.frames[stack->first]),
		   stack->caller, frames.whole);
	for (unsigned int i = frames.count; i--;) {
		struct kst_frame frame = kst_frame_at(&frames, i);

		/* The worker of an open window may have found a file since they were listed. */
		if (frame.file >= view->nr_user_files)
			frame = (struct kst_frame){ frames.addresses[i], KST_FILE_UNMAPPED };
		seq_printf(out, "%u+0x%llx%s", frame.file, frame.offset, i ? ";" : "");
	}
}

const struct kst_section kst_user_stacks_section = {
	.name = "user_stacks",
	.needs = KST_VIEW_ROWS,
	.columns = KST_USER_STACK_COLUMNS(KST_COLUMN_NAME),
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
	.columns = KST_USER_FILE_COLUMNS(KST_COLUMN_NAME),
	.list = list_files,
	.show = show_file,
};
