/* SPDX-License-Identifier: GPL-2.0 */
/* User stacks: what the module and the tool agree on. See Documentation/user-stacks.md. */
#ifndef KSTALL_USER_H
#define KSTALL_USER_H

#include <linux/types.h>

/* Ids that stand in for a user stack. */
enum {
	KST_USER_NONE,
	KST_USER_LOST,
};

/* Ids that stand in for a file. In the first two, a frame's offset is its address. */
enum {
	KST_FILE_UNMAPPED,
	KST_FILE_JIT,
	KST_FILE_VDSO,
	KST_FIRST_FILE,
};

/* Samples in user mode share a stack where only these bits of their addresses differ. */
#define KST_LEAF_MASK 0xffful

#define KST_COPY_MAX_BYTES 65536
#define KST_COPY_REGS 32

enum kst_share {
	KST_SHARE_BLOCKED,
	KST_SHARE_QUEUED,
	KST_SHARE_WAKER,
	KST_SHARE_SAMPLE,
	KST_NR_SHARES,
};

/* A thread with its stacks, as the module's tables have them. */
struct kst_end {
	__u32 pid;
	__u32 stack;
	__u32 user_stack;
};

/* The time or the samples that a copy stands for. */
struct kst_claim {
	__u64 weight[KST_NR_SHARES];
	__u64 detail; /* of a sample: see kst_sample_detail() */
	struct kst_end own;
	/* For a waker, the thread that it wakes; for a wait, its waker, or else all 0. */
	struct kst_end other;
	__u32 tgid;
	/* The last copy of a waker of this thread was taken for this very wait. */
	__u32 paired;
};

/* What the session file yields: a thread's registers, and its stack from @base upwards. */
struct kst_copy {
	struct kst_claim claim;
	__u64 time_ns;
	__u64 uid; /* 0 for a thread that the end of the window found asleep */
	__u64 pc;
	__u64 base;
	__u64 address_mask; /* the other bits of a return address are its signature */
	__u64 regs[KST_COPY_REGS]; /* by their DWARF numbers */
	__u64 nr_words;
	__u64 words[];
};

/* @user_ip is 0 for a sample in the kernel. */
static inline __u64 kst_sample_detail(unsigned int event, __u64 user_ip)
{
	return user_ip << 8 | event;
}

#endif
