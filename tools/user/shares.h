/* SPDX-License-Identifier: GPL-2.0 */
/* For each row of the module's tables, the traces that its copies unwound to, with their weights. */
#ifndef KSTALL_USER_SHARES_H
#define KSTALL_USER_SHARES_H

#include "user/unwind.h"

/* As in struct kst_claim. */
struct site_key {
	u64 share;
	u64 pid;
	u64 detail;
	u64 stack;
	u64 user_stack;
};

struct part {
	const struct trace *trace;
	double weight;
};

void shares_add(const struct kst_copy *copy);

/* An array of struct part, or NULL if no copy came. */
const GArray *shares_of(struct site_key key);

#endif
