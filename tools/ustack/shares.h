/* SPDX-License-Identifier: GPL-2.0 */
/* For each row of the module's tables, the traces that its copies unwound to, with their weights. */
#ifndef KSTALL_USTACK_SHARES_H
#define KSTALL_USTACK_SHARES_H

#include <kstall/user.h>

#include "ustack/trace.h"

/* As in struct kst_claim. */
struct site_key {
	u64 share;
	u64 detail; /* for a waker, 0 or the trace of the sleeper that it was seen with */
	struct kst_end own;
	struct kst_end other;
};

struct part {
	const struct trace *trace;
	double weight;
};

/* In the order of the copies. */
void shares_add(const struct kst_claim *claim, const struct trace *trace);

/* An array of struct part, or NULL if no copy came. */
const GArray *shares_of(struct site_key key);

#endif
