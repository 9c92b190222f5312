// SPDX-License-Identifier: GPL-2.0
#include "analysis/diff.h"

#include <string.h>

#include "analysis/functions.h"

static void clear_change(void *change)
{
	g_free(((struct change *)change)->name);
}

static GArray *changes_new(void)
{
	GArray *changes = g_array_new(false, false, sizeof(struct change));

	g_array_set_clear_func(changes, clear_change);
	return changes;
}

static int more_growth_first(const void *a, const void *b)
{
	const struct change *left = a, *right = b;
	int order = heavier_first(change_of(left->value), change_of(right->value));

	if (!order)
		order = heavier_first(change_of(left->total), change_of(right->total));
	return order ?: strcmp(left->name, right->name);
}

static void add_function(GArray *changes, struct functions *const runs[NR_SIDES], const char *name)
{
	struct change change = { .name = g_strdup(name) };

	for (int side = 0; side < NR_SIDES; side++) {
		const struct function *function = functions_find(runs[side], name);

		if (!function)
			continue;
		change.value[side] = function->self / runs[side]->total;
		change.total[side] = function->total / runs[side]->total;
	}
	g_array_append_val(changes, change);
}

GArray *diff_functions(struct profile *const profiles[NR_SIDES])
{
	struct functions *const runs[NR_SIDES] = { functions_of_profile(profiles[BEFORE]),
						   functions_of_profile(profiles[AFTER]) };
	GArray *changes = changes_new();

	for (int side = 0; side < NR_SIDES; side++) {
		for (guint i = 0; i < runs[side]->ranked->len; i++) {
			const struct function *function = runs[side]->ranked->pdata[i];

			if (side == BEFORE || !functions_find(runs[BEFORE], function->name))
				add_function(changes, runs, function->name);
		}
	}
	functions_free(runs[BEFORE]);
	functions_free(runs[AFTER]);
	g_array_sort(changes, more_growth_first);
	return changes;
}

static GArray *rank_buckets(double values[KST_NR_BUCKETS][NR_SIDES])
{
	GArray *changes = changes_new();

	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++) {
		struct change change = { .value = { values[bucket][BEFORE],
						    values[bucket][AFTER] } };

		if (!change.value[BEFORE] && !change.value[AFTER])
			continue;
		change.name = g_strdup(kst_bucket_name(bucket));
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

static double total_of(const struct profile *profile)
{
	const struct profile_stack *stack;
	double total = 0;

	for_each_row(stack, profile->stacks)
		total += stack->weight;
	return total;
}

GArray *diff_reasons(struct profile *const profiles[NR_SIDES])
{
	double shares[KST_NR_BUCKETS][NR_SIDES] = {};

	for (int side = 0; side < NR_SIDES; side++) {
		double total = total_of(profiles[side]);
		const struct profile_stack *stack;

		for_each_row(stack, profiles[side]->stacks)
			if (stack->reason != KST_UNKNOWN)
				shares[stack->reason][side] += stack->weight / total;
	}
	return rank_buckets(shares);
}

struct profile *diff_stacks(struct profile *const profiles[NR_SIDES])
{
	struct profile *both = profile_new(NULL);

	both->is_diff = true;
	for (int side = 0; side < NR_SIDES; side++) {
		double total = total_of(profiles[side]);
		const struct profile_stack *stack;

		for_each_row(stack, profiles[side]->stacks) {
			double weight = stack->weight / total * 100 / NR_SIDES;
			struct profile_stack half = { stack->frames, weight, KST_UNKNOWN,
						      side == BEFORE ? weight : 0 };

			g_array_append_val(both->stacks, half);
		}
	}
	profile_finish(both);
	return both;
}
