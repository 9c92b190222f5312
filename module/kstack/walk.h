/* SPDX-License-Identifier: GPL-2.0 */
/* Walks kernel stacks. */
#ifndef KSTALL_KSTACK_WALK_H
#define KSTALL_KSTACK_WALK_H

#include <linux/sched.h>

#include "core/depot.h"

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

#endif
