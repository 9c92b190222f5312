/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_TABLES_FOLDED_H
#define KSTALL_TABLES_FOLDED_H

#include "view.h"

/* In place of a stack: CPU time that no sample fell in. */
#define KST_UNSAMPLED KST_ID_MASK

#define KST_IN_USER_MODE BIT_ULL(63)

/* Equal for places that read the same. */
struct kst_line_key {
	union kst_name comm;
	u64 text_hash;
	u64 reason; /* KST_CPU for samples */
	u64 user_hash;
	u64 user_leaf; /* for a sample in user mode: KST_IN_USER_MODE, and kst_user_leaf() */
	u64 detail; /* only while samples are scaled, when @comm is the row's */
};

struct kst_line {
	struct kst_line_key key;
	u64 weight;
	u64 place; /* any of those that read the same */
};

struct kst_line_key kst_line_key(struct kst_view *view, u64 place, u64 detail);
void kst_show_folded(struct seq_file *out, struct kst_view *view, const struct kst_line_key *key,
		     u64 place);

struct kst_line *kst_lines_add(struct kst_list *lines, struct kst_view *view, u64 place, u64 detail,
			       u64 weight);
void kst_lines_add_waits(struct kst_list *lines, struct kst_view *view);
void kst_lines_merge(struct kst_list *lines);
/* For a line whose weight is in ns. */
void kst_show_line_us(struct seq_file *out, struct kst_view *view, const void *item);

#endif
