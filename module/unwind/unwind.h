/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel stacks: walking them, storing them, and spelling them out. */
#ifndef KSTALL_UNWIND_H
#define KSTALL_UNWIND_H

#include <linux/kallsyms.h>
#include <linux/kref.h>
#include <linux/sched.h>
#include <linux/seq_file.h>

#include "core/depot.h"
#include "labels.h"

/*
 * A probe's own frame record. A walk that starts there begins with the probe's
 * caller, and so leaves out kstall. Evaluate it in the probe itself.
 */
#define KST_HERE ((const unsigned long *)__builtin_frame_address(0))

/* The words of a frame record, and where the caller's stack pointer points. */
enum {
	KST_HERE_BP,
	KST_HERE_IP,
	KST_HERE_SP
};

/* Stands for the rest of a stack that was too deep, or could not be followed. */
#define KST_FRAME_CUT 1ul
/* The leaves of samples: one that was held back, and one in user mode. */
#define KST_FRAME_IRQS_OFF 2ul
#define KST_FRAME_USER 3ul

/* Frames are return addresses, leaf first. An interrupted instruction's is its address + 1. */
struct kst_walk {
	u64 mix; /* kst_frames_mix() of the frames */
	unsigned int depth;
	unsigned long frames[KST_MAX_FRAMES];
};

static inline void kst_walk_reset(struct kst_walk *walk)
{
	walk->mix = 0;
	walk->depth = 0;
}

/* False once the walk is full. */
static inline bool kst_walk_add(struct kst_walk *walk, unsigned long frame)
{
	if (walk->depth == KST_MAX_FRAMES)
		return false;
	if (walk->depth == KST_MAX_FRAMES - 1)
		frame = KST_FRAME_CUT;
	walk->frames[walk->depth++] = frame;
	walk->mix = kst_frames_mix(walk->mix, frame);
	return walk->depth < KST_MAX_FRAMES;
}

/*
 * x86.c and arm64.c. The first two walk the current stack from @here, in any
 * context: the quick one stops at anything unusual and returns false, and the full one uses the
 * kernel's unwinder. The third walks a task that is off its CPU, under RCU; its
 * result is garbage if the task ran meanwhile.
 */
bool kst_walk_quickly(struct kst_walk *walk, const unsigned long *here);
void kst_walk_fully(struct kst_walk *walk, const unsigned long *here);
void kst_walk_task(struct kst_walk *walk, struct task_struct *task);
void kst_walk_code_changed(void);
const char *kst_unwinder_name(void);
/* Adds the callers of the kernel code that @regs interrupted, but spoils the mix. Any context. */
void kst_walk_callers(struct kst_walk *walk, struct pt_regs *regs);

/* stacks.c */
struct kst_stacks {
	struct kst_depot depot;
	struct kst_label *labels;
	struct kref ref;
	struct list_head node;
};

/* What a stack shows: a page fault, or a percpu-rwsem's writer that waits for the readers. */
#define KST_MARK_FAULT BIT(0)
#define KST_MARK_READERS BIT(1)

/* Where a thread is. @caller and @marks are right even if the stack could not be stored. */
struct kst_site {
	unsigned long caller;
	u32 id;
	u32 marks;
};

extern bool kst_verify_stacks;

int kst_stacks_init(void);
void kst_stacks_exit(void);
int kst_depot_start(void);
void kst_depot_started(void);
void kst_depot_stop(void);
int kst_stacks_start(void);
void kst_stacks_stop(void);
void kst_stacks_forget(void);
struct kst_stacks *kst_stacks_get_latest(void);
struct kst_stacks *kst_stacks_get(struct kst_stacks *stacks);
void kst_stacks_put(struct kst_stacks *stacks);
struct kst_walk *kst_walk_scratch(void);
struct kst_walk *kst_walk_here(const unsigned long *here);
struct kst_walk *kst_walk_handler(const unsigned long *here);
struct kst_walk *kst_walk_sleeper(struct task_struct *task);
struct kst_site kst_walk_store(const struct kst_walk *walk);
void kst_verify_stored(u32 id, const unsigned long *here);

/* text.c */
struct kst_span {
	unsigned long start;
	unsigned long size;
};

struct kst_span kst_symbol_at(unsigned long address, char name[KSYM_SYMBOL_LEN]);
void kst_text_init(void);
bool kst_text_known(void);
unsigned int kst_walk_caller_index(const struct kst_walk *walk);
u32 kst_walk_marks(const struct kst_walk *walk);

/* sampled.c */
struct kst_span kst_function_at(unsigned long address);
void kst_functions_changed(void);
u32 kst_walk_sample(struct pt_regs *regs, bool held_back, unsigned long *ip);

/* buildid.c */
#define KST_BUILD_ID_LEN 65

bool kst_build_id(char text[KST_BUILD_ID_LEN], const void *notes, ssize_t size);

/* symbols.c */
#define KST_STACK_TEXT_LEN (KST_MAX_FRAMES * 128)

static inline bool kst_in_module(unsigned long address, const struct module *module, bool init_only)
{
	return init_only ? within_module_init(address, module) : within_module(address, module);
}

enum kst_order {
	KST_ROOT_FIRST,
	KST_LEAF_FIRST
};

const char *kst_stack_text(struct kst_stacks *stacks, u32 id, enum kst_order order, char *buffer);
u64 kst_stack_text_hash(struct kst_stacks *stacks, u32 id, char *buffer);
void kst_stacks_keep_names(struct kst_stacks *stacks, const struct module *module, bool init_only);
bool kst_stack_is_retired(const struct kst_stacks *stacks, u32 id);
void kst_stack_free_text(struct kst_stack *stack);

#endif
