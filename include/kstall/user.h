/* SPDX-License-Identifier: GPL-2.0 */
/* User stacks: what the module and the tool agree on. See Documentation/design.md. */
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
/* A copy's bytes come from the first so many pages, of this size on any machine. */
#define KST_COPY_PAGES 64
#define KST_COPY_PAGE 4096ul
#define KST_COPY_REACH (KST_COPY_PAGES * KST_COPY_PAGE)

/* Go's own build id is a text, whose end is a hash of the program. That stands in for GNU's. */
#define KST_GO_NOTE_TYPE 4
#define KST_GO_NOTE_NAME "Go\0"
#define KST_GO_ID_BYTES 20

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

/* A copy's words are those from @base to @end without the holes, and then the records. */
struct kst_copy_map {
	__u64 base;
	__u64 end;
	__u64 holes; /* a bit for each page that was not in memory, from that of @base on */
	__u64 nr_records;
};

/* A frame record of a goroutine. */
struct kst_copy_record {
	__u64 address;
	__u64 words[2]; /* the next record, and the return address */
};

/* The word of a copied stack that was at @address, or NULL. */
static inline const __u64 *kst_copy_word(const struct kst_copy_map *map, const __u64 *words,
					 __u64 address)
{
	__u64 page = address / KST_COPY_PAGE - map->base / KST_COPY_PAGE;
	__u64 offset = address - map->base;

	if (address < map->base || address >= map->end || address % sizeof(*words) ||
	    map->holes >> page & 1)
		return (void *)0;
	for (__u64 below = map->holes & ((1ull << page) - 1); below; below &= below - 1)
		offset -= KST_COPY_PAGE - (below & 1 ? map->base % KST_COPY_PAGE : 0);
	return &words[offset / sizeof(*words)];
}

/* What the session file yields: a thread's registers and its stack. */
struct kst_copy {
	struct kst_claim claim;
	__u64 time_ns;
	__u64 uid; /* 0 for a thread that the end of the window found asleep */
	__u64 pc;
	struct kst_copy_map map;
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
