// SPDX-License-Identifier: GPL-2.0
#include "analysis/stacks.h"

static int more_growth_first(const void *a, const void *b)
{
	const struct change *left = *(void *const *)a, *right = *(void *const *)b;

	return larger_first(change_of(left->value), change_of(right->value))	     ?:
		       larger_first(change_of(left->total), change_of(right->total)) ?:
		       strcmp(left->name, right->name);
}

static struct change *change_for(struct groups *changes, const char *name)
{
	return groups_add(changes, sizeof(struct change), name, 0);
}

/* Adds each stack to its leaf's self or, with @totals, to the totals of its frames. */
static void add_run(struct groups *changes, const struct profile *profile, enum side side,
		    bool totals, bool only_leaves)
{
	double whole = profile_total(profile);

	for_each_row(const struct profile_stack, stack, profile->stacks) {
		const GPtrArray *names = frames_split(stack->frames);
		guint depth = depth_of_leaf(names, stack->reason != KST_UNKNOWN);

		if (!totals)
			change_for(changes, names->pdata[depth - 1])->value[side] +=
				stack->weight / whole;
		while (totals && depth--) {
			struct change *change = only_leaves ?
							groups_find(changes, names->pdata[depth]) :
							change_for(changes, names->pdata[depth]);

			if (change && change->counted != stack) {
				change->counted = stack;
				change->total[side] += stack->weight / whole;
			}
		}
	}
}

GPtrArray *diff_functions(struct profile *const profiles[NR_SIDES], bool only_leaves)
{
	struct groups changes = {};

	for (int totals = 0; totals < 2; totals++)
		for (int side = 0; side < NR_SIDES; side++)
			add_run(&changes, profiles[side], side, totals, only_leaves);
	return groups_sort(&changes, more_growth_first);
}

GPtrArray *diff_buckets(const struct recording *const recordings[NR_SIDES])
{
	struct groups changes = {};

	for (int side = 0; side < NR_SIDES; side++) {
		double window_ns = (double)status_get_u64(recordings[side]->status, "window_us") *
				   NSEC_PER_USEC;

		for_each_row(const struct thread, thread, recordings[side]->threads)
			for (int i = 0; window_ns && i < KST_NR_BUCKETS; i++)
				if (thread->bucket_ns[i])
					change_for(&changes, kst_bucket_name(i))->value[side] +=
						thread->bucket_ns[i] / window_ns;
	}
	return groups_sort(&changes, more_growth_first);
}

/* An address means nothing in another run. */
static const char *name_of(const struct portion *portion)
{
	struct cause cause = portion->cause;

	if (cause.id == KST_FOR_OTHER)
		return text_of("%s (%s)", cause.name, kst_bucket_name(portion->bucket));
	if (!cause.object || g_str_has_prefix(cause.object, "0x"))
		return cause.name;
	return text_of("%s %s", cause.name, cause.object);
}

GPtrArray *diff_causes(const struct recording *const recordings[NR_SIDES])
{
	struct groups changes = {};

	if (!recordings[BEFORE]->has_causes || !recordings[AFTER]->has_causes)
		return NULL;
	for (int side = 0; side < NR_SIDES; side++) {
		u64 whole_ns = window_ns(recordings[side]);

		for_each_row(const struct portion, portion, recordings[side]->portions) {
			u64 ns = portion->total_ns - portion_ns(portion, KST_IDLING);

			if (ns)
				change_for(&changes, name_of(portion))->value[side] +=
					fraction(ns, whole_ns);
		}
	}
	return groups_sort(&changes, more_growth_first);
}

GPtrArray *diff_reasons(struct profile *const profiles[NR_SIDES])
{
	struct groups changes = {};

	for (int side = 0; side < NR_SIDES; side++) {
		double total = profile_total(profiles[side]);

		for_each_row(const struct profile_stack, stack, profiles[side]->stacks)
			if (stack->reason != KST_UNKNOWN)
				change_for(&changes, kst_bucket_name(stack->reason))->value[side] +=
					stack->weight / total;
	}
	return groups_sort(&changes, more_growth_first);
}

struct profile *diff_stacks(struct profile *const profiles[NR_SIDES])
{
	struct profile *both = profile_new();

	both->is_diff = true;
	for (int side = 0; side < NR_SIDES; side++) {
		double total = profile_total(profiles[side]);

		for_each_row(const struct profile_stack, stack, profiles[side]->stacks) {
			double weight = stack->weight / total * 100 / NR_SIDES;

			add_row(both->stacks, struct profile_stack, stack->frames, weight,
				side == BEFORE ? weight : 0, KST_UNKNOWN);
		}
	}
	profile_finish(both);
	return both;
}
