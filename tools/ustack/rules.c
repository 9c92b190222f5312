// SPDX-License-Identifier: GPL-2.0
#include "ustack/ustack.h"

#define MAX_RULES 262144

static GTree *rules;

/* Rules that overlap are equal. */
static int compare(const void *left, const void *right)
{
	const struct rule *a = left, *b = right;

	if (a->binary != b->binary)
		return larger_first((size_t)a->binary, (size_t)b->binary);
	return a->end <= b->start ? -1 : a->start >= b->end;
}

const struct rule *rule_at(struct spot spot)
{
	struct rule key = { spot.binary, spot.offset, spot.offset + 1, .is_root = false };

	return rules ? g_tree_lookup(rules, &key) : NULL;
}

bool rule_keep(const struct rule *rule)
{
	struct rule *own;

	rules = rules ?: g_tree_new(compare);
	if (rule->start >= rule->end || g_tree_nnodes(rules) == MAX_RULES ||
	    g_tree_lookup(rules, rule))
		return false;
	own = g_memdup2(rule, sizeof(*rule));
	g_tree_insert(rules, own, own);
	return true;
}

/* The word at @offset from @sp, or with no offset what is in the register at @unsaved. */
static const __u64 *restored(const struct kst_copy *copy, u64 sp, int offset, const __u64 *unsaved)
{
	return offset ? kst_copy_word(&copy->map, copy->words, sp + offset) : unsaved;
}

const struct trace *rules_follow(const struct kst_copy *copy, const struct mapping *all,
				 guint count)
{
	const __u64 *fp = &copy->regs[FP_REG],
		    *link = NATIVE_MACHINE == EM_AARCH64 ? &copy->regs[LINK_REG] : NULL;
	u64 sp = copy->regs[SP_REG], address = copy->pc & copy->address_mask;
	struct spot spots[TRACE_MAX_DEPTH];

	for (guint depth = 0; depth < TRACE_MAX_DEPTH; depth++) {
		const struct mapping *code = mapping_find(all, count, copy->time_ns, address);
		const struct rule *rule;
		const __u64 *caller;

		if (!code)
			break;
		spots[depth] = (struct spot){ code->binary, address - code->start + code->offset };
		rule = rule_at(spots[depth]);
		if (!rule)
			break;
		if (rule->is_root)
			return trace_intern(spots, depth + 1, true);
		sp = (rule->hangs_on_fp ? *fp : sp) + rule->size;
		caller = restored(copy, sp, rule->caller_at, depth ? NULL : link);
		fp = restored(copy, sp, rule->fp_at, fp);
		if (!caller || !fp)
			break;
		address = (*caller & copy->address_mask) - 1;
	}
	return NULL;
}
