// SPDX-License-Identifier: GPL-2.0
#include "analysis/stacks.h"

static int more_growth_first(const void *a, const void *b)
{
	const struct change *left = a, *right = b;

	return larger_first(change_of(left->value), change_of(right->value))	     ?:
		       larger_first(change_of(left->total), change_of(right->total)) ?:
		       strcmp(left->name, right->name);
}

GArray *diff_functions(struct profile *const profiles[NR_SIDES], bool only_leaves)
{
	GArray *changes = arena_array(sizeof(struct change));
	static const struct function absent;
	struct functions runs[NR_SIDES];
	const struct function *function;
	struct groups leaves = {};

	for (int side = 0; only_leaves && side < NR_SIDES; side++)
		functions_note_leaves(&leaves, profiles[side]);
	for (int side = 0; side < NR_SIDES; side++)
		runs[side] = functions_of_profile(profiles[side], only_leaves ? &leaves : NULL);
	for (int side = 0; side < NR_SIDES; side++) {
		for_each_entry(function, runs[side].ranked) {
			const struct function *old =
				groups_find(&runs[BEFORE].groups, function->name) ?: &absent;
			const struct function *new =
				groups_find(&runs[AFTER].groups, function->name) ?: &absent;
			struct change change = { function->name,
						 { old->self, new->self },
						 { old->total, new->total } };

			if (side == BEFORE || old == &absent)
				g_array_append_val(changes, change);
		}
	}
	g_array_sort(changes, more_growth_first);
	return changes;
}

static GArray *rank_buckets(double values[KST_NR_BUCKETS][NR_SIDES])
{
	GArray *changes = arena_array(sizeof(struct change));

	for (int i = 0; i < KST_NR_BUCKETS; i++) {
		struct change change = { kst_bucket_name(i),
					 { values[i][BEFORE], values[i][AFTER] },
					 {} };

		if (change.value[BEFORE] || change.value[AFTER])
			g_array_append_val(changes, change);
	}
	g_array_sort(changes, more_growth_first);
	return changes;
}

GArray *diff_buckets(const struct recording *const recordings[NR_SIDES])
{
	double rates[KST_NR_BUCKETS][NR_SIDES] = {};

	for (int side = 0; side < NR_SIDES; side++) {
		double window_us = (double)status_get_u64(recordings[side]->status, "window_us");
		const struct thread *thread;

		for_each_row(thread, recordings[side]->threads)
			for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
				rates[bucket][side] += fraction((double)thread->bucket_ns[bucket],
								window_us * NSEC_PER_USEC);
	}
	return rank_buckets(rates);
}

GArray *diff_reasons(struct profile *const profiles[NR_SIDES])
{
	double shares[KST_NR_BUCKETS][NR_SIDES] = {};

	for (int side = 0; side < NR_SIDES; side++) {
		double total = profile_total(profiles[side]);
		const struct profile_stack *stack;

		for_each_row(stack, profiles[side]->stacks)
			if (stack->reason != KST_UNKNOWN)
				shares[stack->reason][side] += stack->weight / total;
	}
	return rank_buckets(shares);
}

struct profile *diff_stacks(struct profile *const profiles[NR_SIDES])
{
	struct profile *both = profile_new();

	both->is_diff = true;
	for (int side = 0; side < NR_SIDES; side++) {
		double total = profile_total(profiles[side]);
		const struct profile_stack *stack;

		for_each_row(stack, profiles[side]->stacks) {
			double weight = stack->weight / total * 100 / NR_SIDES;
			struct profile_stack half = { stack->frames, weight,
						      side == BEFORE ? weight : 0, KST_UNKNOWN };

			g_array_append_val(both->stacks, half);
		}
	}
	profile_finish(both);
	return both;
}
