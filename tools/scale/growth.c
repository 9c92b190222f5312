// SPDX-License-Identifier: GPL-2.0
#include "analysis/why.h"
#include "scale/scale.h"

/* A cost grows if it gains this part of all that a unit of work takes at the largest size. */
#define MIN_GROWTH 0.05

struct growth *growth_new(guint nr_sizes)
{
	struct growth *growth = arena_new(struct growth, 1);

	growth->nr_sizes = nr_sizes;
	growth->work = arena_new(double, nr_sizes);
	growth->total_ns = arena_new(double, nr_sizes);
	return growth;
}

/* Costs go by name, since addresses and stack ids differ from run to run. */
static double *cost_for(struct growth *growth, enum cost_kind kind, enum kst_bucket bucket,
			const char *name)
{
	struct cost *cost = groups_add(&growth->groups[kind],
				       sizeof(*cost) + growth->nr_sizes * sizeof(double),
				       text_of("%s %d", name, bucket), 0);

	cost->name = name;
	cost->bucket = bucket;
	return cost->ns;
}

void growth_add(struct growth *growth, guint size, double work, const struct recording *recording)
{
	struct summary summary = summarise(recording, false);

	growth->work[size] += work;
	for (int klass = 0; klass < KST_NR_CLASSES; klass++) {
		for_each_row(const struct item, item, summary.items[klass]) {
			growth->total_ns[size] += item->ns;
			cost_for(growth, COST_BUCKET, item->largest.bucket,
				 kst_bucket_name(item->largest.bucket))[size] += item->ns;
			for_each_entry(const struct share, stack, item->stacks)
				cost_for(growth, COST_STACK, item->largest.bucket,
					 stack->name)[size] += stack->ns;
		}
	}
	for_each_row(const struct lock_wait, lock, recording->lock_waits)
		cost_for(growth, COST_LOCK, KST_UNKNOWN, lock->name)[size] += lock->total_ns;
}

static int more_growth_first(const void *a, const void *b)
{
	const struct cost *left = *(void *const *)a, *right = *(void *const *)b;

	return larger_first(left->growth_ns, right->growth_ns) ?: strcmp(left->name, right->name);
}

static void divide_by_work(const struct growth *growth, double *ns)
{
	for (guint size = 0; size < growth->nr_sizes; size++)
		ns[size] /= growth->work[size];
}

void growth_finish(struct growth *growth)
{
	guint last = growth->nr_sizes - 1;

	divide_by_work(growth, growth->total_ns);
	for (int kind = 0; kind < NR_COST_KINDS; kind++) {
		for_each_entry(struct cost, cost, growth->groups[kind].all) {
			divide_by_work(growth, cost->ns);
			cost->growth_ns = cost->ns[last] - cost->ns[0];
			cost->grows = cost->growth_ns >= MIN_GROWTH * growth->total_ns[last];
		}
		growth->costs[kind] = groups_sort(&growth->groups[kind], more_growth_first);
	}
}
