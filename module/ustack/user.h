/* SPDX-License-Identifier: GPL-2.0 */
/*
 * User stacks. Probes follow frame pointers and store plain addresses. They may
 * not look at mappings, so a worker places each new stack's frames in files.
 */
#ifndef KSTALL_USTACK_USER_H
#define KSTALL_USTACK_USER_H

#include <linux/kref.h>
#include <linux/mm_types.h>
#include <linux/ptrace.h>

#include <kstall/user.h>

#include "core/depot.h"
#include "core/thread.h"
#include "kstack/buildid.h"

#define KST_MAX_FILES 2048
#define KST_GUESS_BITS 14

struct kst_sweep;

struct kst_file {
	unsigned long inode;
	dev_t device;
	char build_id[KST_BUILD_ID_LEN];
	char *name; /* as a frame shows it */
	char path[];
};

struct kst_spot {
	u32 offset;
	u16 file;
} __packed;

/*
 * One window's user stacks. In the depot, a stack's first word is its
 * kst_space(), and its caller field the time when it was first seen. Then come
 * its frames, leaf first, each an address inside the instruction.
 */
struct kst_user {
	struct kst_depot depot;
	struct kref ref;
	/* The worker's. A stack's spots are valid once it has KST_MARK_PLACED. */
	struct kst_spot *spots; /* one for each word of the depot */
	struct kst_file *files[KST_MAX_FILES];
	u32 nr_files;
	unsigned long *unplaced; /* a bit for each id, which probes set */
	/* The stack that was last seen with each hash of a thread and its registers. */
	u32 guesses[BIT(KST_GUESS_BITS)];
};

/* Valid while KST_USER is active. */
extern struct kst_user *kst_user;

#define KST_MARK_PLACED BIT(0)
/* Its last frame is where a thread starts. */
#define KST_MARK_ROOTED BIT(1)
#define KST_SPACE_TGID_BITS 22

/* Tells apart the programs that a process runs, and the processes that share an id. Under RCU. */
static inline unsigned long kst_space(const struct task_struct *task)
{
	return (task->group_leader->start_time + task->self_exec_id) << KST_SPACE_TGID_BITS |
	       task->tgid;
}

static inline pid_t kst_space_tgid(unsigned long space)
{
	return space & (BIT(KST_SPACE_TGID_BITS) - 1);
}

/* Exec swaps the memory long before the registers. */
static inline bool kst_has_program(const struct mm_struct *mm)
{
	return mm && mm->end_code;
}

/* A stack that has been copied out of a thread that is not running. */
struct kst_image {
	struct pt_regs regs;
	unsigned long space;
	struct kst_copy_map map;
	size_t nr_words;
	u64 words[KST_COPY_MAX_BYTES / sizeof(u64)];
};

/* walk.c */
u32 kst_user_here(void);
void kst_user_forget_guesses(void);
u32 kst_user_sampled(struct pt_regs *regs);
u32 kst_user_of_image(const struct kst_image *image);

/* gather.c */
size_t kst_gather_room(const struct task_struct *task, const struct mm_struct *mm,
		       const struct pt_regs *regs, size_t limit);
size_t kst_gather(struct kst_copy_map *map, u64 *words, size_t room, const struct task_struct *task,
		  struct mm_struct *mm, const struct pt_regs *regs);

/* sleepers.c */
typedef void kst_image_fn(struct kst_thread *thread, const struct kst_image *image);
void kst_visit_sleepers(kst_image_fn *visit, size_t max_words);
void kst_user_settle(void);

/* mappings.c */
int kst_user_start(void);
void kst_user_stop(void);
void kst_user_note_stack(u32 id);
void kst_user_free(struct kst_sweep *sweep);
void kst_user_place(void);
struct kst_user *kst_user_get(struct kst_user *user);
void kst_user_put(struct kst_user *user);

/* root.c */
size_t kst_read_resident(struct mm_struct *mm, unsigned long address, void *to, size_t size);
bool kst_is_root(struct mm_struct *mm, unsigned long address);

/* files.c */
u16 kst_file_id(struct kst_user *user, struct vm_area_struct *vma);

#endif
